// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: an image with other files or bytes than its export holds, a manifest that cannot
 * be read back, or a refusal that leaves anything in the folder of images.
 *
 * The input is the step that fails (1), and then the pieces of records.h, with the header first.
 */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "state/manifest.h"
#include "base/host.h"
#include "records.h"

#define NAME "image"

static char folders[] = "/tmp/chaos-fuzz.XXXXXX";

static void remove_folders(void)
{
	rmdir(folders);
}

void fuzz_setup(void)
{
	check(mkdtemp(folders) && !atexit(remove_folders));
}

STAND_IN(folders_open_state);
int __wrap_folders_open_state(const char *path UNUSED, struct chaos_error *error)
{
	return fault_with(error) ?: open(folders, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* The fuzzer could never guess a digest. */
STAND_IN(verify_image);
int __wrap_verify_image(int run UNUSED, const struct baked *baked UNUSED, struct chaos_error *error)
{
	return fault_with(error);
}

STAND_IN(fsync);
int __wrap_fsync(int fd UNUSED)
{
	return fault();
}

static void check_data(const struct baked *baked, struct bytes payload)
{
	struct baked_data data;
	char *found;
	int fd;

	take(&payload, &data, sizeof(data));
	check(data.file < baked_file_count(baked));
	fd = baked_file_open(baked, data.file, NULL);
	found = malloc(payload.size);
	check(found && pread(fd, found, payload.size, data.offset) == (ssize_t)payload.size);
	check(!memcmp(found, payload.at, payload.size));
	free(found);
	close_fd(&fd);
}

static void check_and_remove_files(const struct baked *baked)
{
	for (uint32_t file = 0; file < baked_file_count(baked); file++) {
		struct short_text name = baked_file_name(baked, file);
		struct stat status;

		check(!strchr(name.text, '/') && !fstatat(baked->folder, name.text, &status, 0));
		check((uint64_t)status.st_size == baked->files[file].size);
		check(!unlinkat(baked->folder, name.text, 0));
	}
	check(!unlinkat(baked->folder, "manifest", 0));
}

static void check_and_remove_image(int folder, struct bytes export)
{
	struct baked baked = { NAME, .folder = openat(folder, NAME, O_RDONLY | O_CLOEXEC) };
	struct records records = { export, .has_begun = true, .type = SAVE_END };
	char header[sizeof(struct save_header)];

	take(&records.rest, header, sizeof(header));
	check(!memcmp(header, "chaosexp\1\0\0\0\0\0\0", sizeof(header)));
	check(!manifest_read(&baked, NULL) && baked.config->type == CONFIG_PVH);
	check(records_next(&records) == SAVE_GUEST);
	check(records_next(&records) == BAKED_FILES);
	while (records_next(&records) == BAKED_DATA)
		check_data(&baked, records.payload);
	check(records.type == SAVE_END && !records.rest.size);
	check_and_remove_files(&baked);
	check(!unlinkat(folder, NAME, AT_REMOVEDIR));
	manifest_release(&baked);
	close_fd(&baked.folder);
}

static void forbid(const char *name UNUSED, void *context UNUSED)
{
	check(!"something is left in the folder of images");
}

bool fuzz_target(struct bytes input)
{
	int folder = open(folders, O_RDONLY | O_DIRECTORY | O_CLOEXEC), fd;
	struct chaos_error error = NO_ERROR;
	struct chaos_host host = { .run = -1 };
	struct bytes export;
	bool is_imported;

	check(folder >= 0);
	fault_plan(take_u8(&input));
	export = records_build(input);
	fd = file_of(export);
	is_imported = !chaos_baked_import(&host, NAME, path_of(fd), -1, NULL, NULL, &error);
	if (is_imported)
		check_and_remove_image(folder, export);
	else
		check_error(&error);
	check(!folder_visit(folder, ".", forbid, NULL));
	close_fd(&fd);
	close_fd(&folder);
	return is_imported;
}
