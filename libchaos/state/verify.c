// SPDX-License-Identifier: BSD-2-Clause
/*
 * Holding an image's files to its manifest. They may be large, so that is done once in each
 * boot of the host, and again whenever one has been written to or replaced.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/sparse.h"
#include "state/manifest.h"

/* What the files were when they were last found whole. */
struct note {
	uint64_t id;
	struct {
		uint64_t device, inode, size;
		struct timespec changed;
	} files[BAKED_FIRST_DISK + CONFIG_DISKS_MAX];
};

static struct short_text path_of(const char *name)
{
	return short_text(FOLDER_VERIFIED "/%s", name);
}

static bool take_note(const struct baked *baked, struct note *note)
{
	memset(note, 0, sizeof(*note));
	note->id = baked->id;
	for (uint32_t file = 0; file < baked_file_count(baked); file++) {
		struct stat status;

		if (fstatat(baked->folder, baked_file_name(baked, file).text, &status,
			    AT_SYMLINK_NOFOLLOW))
			return false;
		note->files[file].device = status.st_dev;
		note->files[file].inode = status.st_ino;
		note->files[file].size = status.st_size;
		note->files[file].changed = status.st_ctim;
	}
	return true;
}

static bool is_noted(int run, const char *name, const struct note *note)
{
	cleanup_close int fd = openat(run, path_of(name).text, O_RDONLY | O_CLOEXEC);
	struct note kept;

	return fd >= 0 && read_fully(fd, &kept, sizeof(kept), 0) == sizeof(kept) &&
	       !memcmp(&kept, note, sizeof(kept));
}

/* A note that is lost or torn only costs another look. */
static void keep_note(int run, const char *name, const struct note *note)
{
	cleanup_close int fd =
		openat(run, path_of(name).text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	if (fd >= 0)
		write_fully(fd, note, sizeof(*note));
}

static int measure(const struct baked *baked, uint32_t file, struct baked_file *found,
		   struct chaos_error *error)
{
	cleanup_close int fd = baked_file_open(baked, file, error);
	struct stat status;

	if (fd < 0)
		return -1;
	if (fstat(fd, &status) || sparse_digest(fd, status.st_size, &found->digest))
		return error_errno(error, "cannot read its file \"%s\"",
				   baked_file_name(baked, file).text);
	found->size = status.st_size;
	return 0;
}

static int check_file(const struct baked *baked, uint32_t file, struct chaos_error *error)
{
	const struct baked_file *wanted = &baked->files[file];
	struct baked_file found;

	if (measure(baked, file, &found, error))
		return -1;
	if (found.size != wanted->size)
		return error_invalid(error,
				     "it is damaged: its file \"%s\" has %" PRIu64
				     " bytes, and should have %" PRIu64,
				     baked_file_name(baked, file).text, found.size, wanted->size);
	if (found.digest != wanted->digest)
		return error_invalid(error, "it is damaged: its file \"%s\" fails its checksum",
				     baked_file_name(baked, file).text);
	return 0;
}

int verify_image(int run, const struct baked *baked, struct chaos_error *error)
{
	struct note note;
	/* Before the reading, so that a write during it shows next time. */
	bool has_note = run >= 0 && take_note(baked, &note);

	if (has_note && is_noted(run, baked->name, &note))
		return 0;
	for (uint32_t file = 0; file < baked_file_count(baked); file++)
		if (check_file(baked, file, error))
			return -1;
	if (has_note)
		keep_note(run, baked->name, &note);
	return 0;
}

int verify_measure(struct baked *baked, struct chaos_error *error)
{
	for (uint32_t file = 0; file < baked_file_count(baked); file++)
		if (measure(baked, file, &baked->files[file], error))
			return -1;
	return 0;
}

void verify_vouch(int run, const struct baked *baked)
{
	struct note note;

	if (take_note(baked, &note))
		keep_note(run, baked->name, &note);
}

void verify_forget(int run, const char *name)
{
	unlinkat(run, path_of(name).text, 0);
}
