// SPDX-License-Identifier: BSD-2-Clause
/* Keeping a new file from replacing one that a guest needs. */
#include <fcntl.h>
#include <sys/file.h>

#include "base/sysfs.h"
#include "state/baked_store.h"
#include "state/output.h"
#include "state/record_config.h"

struct search {
	int run;
	struct stat file;
	int result;
	const char *role; /* of the path that was last found to be the file */
	struct chaos_error *error;
};

/* A guest needs its kernel and the like again when it restarts. */
static int match_path(const char *role, char **path, void *context)
{
	struct search *search = context;
	struct stat status;

	search->role = role;
	return !stat(*path, &status) && status.st_dev == search->file.st_dev &&
	       status.st_ino == search->file.st_ino;
}

static void look_at_guest(const char *name, void *context)
{
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_config struct chaos_config *config = NULL;
	struct search *search = context;

	if (search->result)
		return;
	if (record_open(&record, search->run, FOLDER_NAMES, name, RECORD_PEEK)) {
		if (errno != ENOENT)
			search->result = error_errno(
				search->error, "cannot tell whether guest \"%s\" uses it", name);
		return;
	}
	config = record_config(&record, search->error);
	if (!config)
		search->result = error_prefix(search->error, "guest \"%s\"", name);
	else if (config_visit_paths(config, match_path, search))
		search->result =
			error_exists(search->error, "it is %s of guest \"%s\"", search->role, name);
}

/* A pool's file is a config. One that cannot be read is no pool to chaosd either. */
static void look_at_pool(const char *id, void *context)
{
	cleanup_config struct chaos_config *config = NULL;
	struct search *search = context;
	char path[PATH_MAX];

	if (search->result)
		return;
	snprintf(path, sizeof(path), "/proc/self/fd/%d/" FOLDER_POOLS "/%s", search->run, id);
	config = config_load(path, NULL, NULL);
	if (config && config_visit_paths(config, match_path, search))
		search->result = error_exists(search->error, "it is %s of a pool", search->role);
}

/* This finds the disks of xl's guests, and those of ours that have been renamed. */
static void look_at_device(const char *name, void *context)
{
	struct search *search = context;
	int found = search->result ? 0 : loop_has_file(name, &search->file);

	if (found < 0)
		search->result =
			error_errno(search->error, "cannot tell whether /dev/%s uses it", name);
	else if (found)
		search->result = error_exists(search->error, "it is in use by /dev/%s", name);
}

/* A guest on another host shows only in its flock, and QEMU locks a range. */
static int take_lock(int pin, int *lock, struct chaos_error *error)
{
	struct flock range = { .l_type = F_WRLCK };

	/* NFS gives an exclusive lock only to a writer. */
	*lock = reopen(pin, O_RDWR | O_NONBLOCK);
	if (*lock < 0)
		*lock = reopen(pin, O_RDONLY | O_NONBLOCK);
	if (*lock < 0)
		return error_errno(error, "cannot tell whether it is in use");
	if ((fcntl(*lock, F_OFD_GETLK, &range) || range.l_type == F_UNLCK) &&
	    (!flock(*lock, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK))
		return 0;
	close_fd(lock);
	return error_exists(error, "it is in use by another guest or a program");
}

int in_use_exclude(int run, int pin, int *lock, struct chaos_error *error)
{
	struct search search = { .run = run, .error = error };

	if (baked_store_has_file(pin))
		return error_exists(error, "it belongs to a baked image");
	if (fstat(pin, &search.file) || folder_visit(run, FOLDER_NAMES, look_at_guest, &search) ||
	    folder_visit(run, FOLDER_POOLS, look_at_pool, &search) ||
	    folder_visit(AT_FDCWD, "/sys/block", look_at_device, &search))
		return error_errno(error, "cannot tell whether it is in use");
	return search.result ?: take_lock(pin, lock, error);
}
