// SPDX-License-Identifier: BSD-2-Clause
#include "state/volumes.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/ext4.h"
#include "noxs_agent.h"
#include "state/layer_file.h"

/* A volume's file is sparse, and takes only what has been written to it. */
#define VOLUME_MIB (64 * 1024)
/* What a new file system starts with. */
#define SEED ".seed"
#define SEED_DATA SEED "/" NOXS_VOLUME_DATA
#define SEED_SETTINGS SEED "/" NOXS_CONTAINER_SETTINGS

static void clear_seed(int folder)
{
	unlinkat(folder, SEED_SETTINGS, 0);
	unlinkat(folder, SEED_DATA, AT_REMOVEDIR);
	unlinkat(folder, SEED, AT_REMOVEDIR);
}

int volumes_lock(struct chaos_error *error)
{
	cleanup_close int folder = folders_open_state(VOLUME_FOLDER, error);

	if (folder < 0)
		return -1;
	if (TEMP_FAILURE_RETRY(flock(folder, LOCK_EX)))
		return error_errno(error, "cannot lock " VOLUME_FOLDER);
	clear_seed(folder);
	return take_fd(&folder);
}

static int make_file(int folder, int place, uint32_t mib, struct chaos_error *error)
{
	static const char *const options[EXT4_OPTIONS] = { "-i8192", "-d" VOLUME_FOLDER "/" SEED };
	cleanup_close int file = openat(place, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	bool failed = file < 0 || resize_file(file, mib * MIB) ?
			      error_errno(error, "cannot make a file in " STATE_FOLDER) :
			      ext4_format(file, options, error);

	clear_seed(folder);
	return failed ? -1 : take_fd(&file);
}

int volume_make(int folder, const char *name, struct chaos_error *error)
{
	const struct short_text path = volume_file(name);
	cleanup_close int file = -1;

	if (!access(path.text, F_OK))
		return 0;
	if (mkdirat(folder, SEED, 0700) || mkdirat(folder, SEED_DATA, 0) ||
	    fchmodat(folder, SEED_DATA, 0755, 0))
		return error_errno(error, "cannot make volume \"%s\"", name);
	file = make_file(folder, folder, VOLUME_MIB, error);
	if (file < 0)
		return error_prefix(error, "cannot make volume \"%s\"", name);
	if (fsync(file) || link_open_file(file, AT_FDCWD, path.text) || fsync(folder))
		return error_errno(error, "cannot make volume \"%s\"", name);
	return 0;
}

int layer_make_file(int folder, const char *path, uint32_t mib, struct chaos_error *error)
{
	cleanup_close int place = folders_open_state(LAYER_FILE_FOLDER, error), file = -1;

	if (place < 0)
		return -1;
	if (mkdirat(folder, SEED, 0700))
		return error_errno(error, "cannot make its layer");
	file = make_file(folder, place, mib, error);
	if (file < 0)
		return error_prefix(error, "cannot make its layer");
	if (fsync(file) || link_open_file(file, AT_FDCWD, path) || fsync(place))
		return error_errno(error, "cannot make its layer");
	return 0;
}

int layer_make(int folder, uint32_t mib, const struct output *settings, struct chaos_error *error)
{
	cleanup_close int file =
		mkdirat(folder, SEED, 0700) ?:
			openat(folder, SEED_SETTINGS, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	int layer;

	if (file < 0 || write_fully(file, settings->text, settings->length))
		return error_errno(error, "cannot make its layer");
	layer = make_file(folder, folder, mib, error);
	return layer < 0 ? error_prefix(error, "cannot make its layer") : layer;
}
