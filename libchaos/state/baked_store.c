// SPDX-License-Identifier: BSD-2-Clause
#include "state/baked_store.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/config.h"

#define SEIZE_TRIES 10
#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

static void remove_file(const char *name, void *folder)
{
	unlinkat(*(int *)folder, name, 0);
}

static int remove_folder(int parent, const char *name, int folder)
{
	folder_visit(folder, ".", remove_file, &folder);
	return unlinkat(parent, name, AT_REMOVEDIR);
}

static void remove_if_abandoned(const char *name, void *context)
{
	int parent = *(int *)context;
	cleanup_close int folder = -1;

	if (strncmp(name, INTERIM_PREFIX, strlen(INTERIM_PREFIX)) != 0)
		return;
	folder = openat(parent, name, FOLDER_FLAGS);
	/* Its maker may have given it a name between the open and the lock. */
	if (folder >= 0 && !flock(folder, LOCK_EX | LOCK_NB) && !faccessat(parent, name, F_OK, 0))
		remove_folder(parent, name, folder);
}

/* The parent folder's lock keeps a sweep from a draft that is made and not yet locked. */
static int open_locked(struct chaos_error *error)
{
	cleanup_close int parent = folders_open_state(BAKED_FOLDER, error);

	if (parent < 0)
		return -1;
	if (TEMP_FAILURE_RETRY(flock(parent, LOCK_EX)))
		return error_errno(error, "cannot lock " BAKED_FOLDER);
	folder_visit(parent, ".", remove_if_abandoned, &parent);
	return take_fd(&parent);
}

int baked_store_open(struct chaos_error *error)
{
	int parent = open_locked(error);

	if (parent >= 0)
		flock(parent, LOCK_UN);
	return parent;
}

static int open_image(const char *name, int lock, struct chaos_error *error)
{
	const struct short_text path = short_text(BAKED_FOLDER "/%s", name);
	struct stat held, named;
	int folder;

	if (config_check_baked(name, error))
		return -1;
	folder = open(path.text, FOLDER_FLAGS);
	if (folder >= 0 && !TEMP_FAILURE_RETRY(flock(folder, lock)) && !fstat(folder, &held) &&
	    !stat(path.text, &named)) {
		if (held.st_ino == named.st_ino)
			return folder;
		errno = ENOENT;
	}
	close_fd(&folder);
	if (errno == ENOENT)
		return error_set(error, CHAOS_ERROR_NOT_FOUND,
				 "no baked image is named \"%s\" (see \"chaos baked list\")", name);
	if (errno == EWOULDBLOCK)
		return error_exists(
			error, "baked image \"%s\" is in use by a command that is under way", name);
	return error_errno(error, "cannot open %s", path.text);
}

int baked_store_hold(const char *name, struct chaos_error *error)
{
	return open_image(name, LOCK_SH, error);
}

int baked_store_hold_alone(const char *name, struct chaos_error *error)
{
	/* A listing holds each image for a moment. */
	for (int i = 0; i < SEIZE_TRIES; i++) {
		int folder = open_image(name, LOCK_EX | LOCK_NB, NULL);

		if (folder >= 0)
			return folder;
		usleep(10000);
	}
	return open_image(name, LOCK_EX | LOCK_NB, error);
}

bool baked_store_has_file(int fd)
{
	char path[PATH_MAX] = "", *image;
	struct stat parent, above;

	if (stat(BAKED_FOLDER, &parent) ||
	    readlink(formatted("/proc/self/fd/%d", fd), path, sizeof(path) - 1) < 0)
		return false;
	image = dirname(path);
	return *basename(image) != '.' && !stat(dirname(image), &above) &&
	       above.st_dev == parent.st_dev && above.st_ino == parent.st_ino;
}

int baked_store_remove(const char *name, int folder, struct chaos_error *error)
{
	cleanup_close int parent = baked_store_open(error);
	char interim[INTERIM_SIZE];

	if (parent < 0)
		return -1;
	if (folders_interim_name(interim) || renameat(parent, name, parent, interim) ||
	    remove_folder(parent, interim, folder))
		return error_errno(error, "cannot remove " BAKED_FOLDER "/%s", name);
	return 0;
}

static int taken(const char *name, struct chaos_error *error)
{
	return error_exists(
		error, "a baked image is already named \"%s\" (remove it, or take another name)",
		name);
}

int draft_open(struct draft *draft, const char *name, struct chaos_error *error)
{
	*draft = (struct draft){ .parent = -1, .folder = -1 };
	if (config_check_baked(name, error))
		return -1;
	draft->parent = open_locked(error);
	if (draft->parent < 0)
		return -1;
	if (!faccessat(draft->parent, name, F_OK, AT_SYMLINK_NOFOLLOW))
		return taken(name, error);
	if (!folders_interim_name(draft->interim) && !mkdirat(draft->parent, draft->interim, 0700))
		draft->folder = openat(draft->parent, draft->interim, FOLDER_FLAGS);
	if (draft->folder < 0 || flock(draft->folder, LOCK_SH) || flock(draft->parent, LOCK_UN))
		return error_errno(error, "cannot make a folder in " BAKED_FOLDER);
	return 0;
}

int draft_add(const struct draft *draft, const char *file, struct chaos_error *error)
{
	int fd = openat(draft->folder, file, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0400);

	return fd < 0 ? error_errno(error, "cannot make a file in " BAKED_FOLDER) : fd;
}

struct syncing {
	int folder;
	int failure;
};

static void sync_file(const char *name, void *context)
{
	struct syncing *syncing = context;
	cleanup_close int fd = openat(syncing->folder, name, O_RDONLY | O_CLOEXEC);

	if (fd < 0 || fsync(fd))
		syncing->failure = errno;
}

int draft_commit(struct draft *draft, const char *name, struct chaos_error *error)
{
	struct syncing syncing = { draft->folder, 0 };

	if (folder_visit(draft->folder, ".", sync_file, &syncing) ||
	    (fsync(draft->folder) && errno != EINVAL))
		syncing.failure = errno;
	errno = syncing.failure;
	/* A rename replaces no folder that holds files. */
	if (errno || renameat(draft->parent, draft->interim, draft->parent, name))
		return errno == ENOTEMPTY || errno == EEXIST ?
			       taken(name, error) :
			       error_errno(error, "cannot finish the image");
	if (fsync(draft->parent) && errno != EINVAL) {
		error_errno(error, "cannot finish the image");
		renameat(draft->parent, name, draft->parent, draft->interim);
		return -1;
	}
	draft->interim[0] = '\0';
	return 0;
}

void draft_close(struct draft *draft)
{
	if (draft->interim[0])
		remove_folder(draft->parent, draft->interim, draft->folder);
	close_fd(&draft->folder);
	close_fd(&draft->parent);
}
