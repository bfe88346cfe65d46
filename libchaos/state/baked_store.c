// SPDX-License-Identifier: BSD-2-Clause
#include "state/baked_store.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"

#define INTERIM ".chaos-"
#define SEIZE_TRIES 10
#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

static void remove_file(const char *name, void *folder)
{
	unlinkat(*(int *)folder, name, 0);
}

static int remove_folder(int shelf, const char *name, int folder)
{
	folder_visit(folder, ".", remove_file, &folder);
	return unlinkat(shelf, name, AT_REMOVEDIR);
}

static void remove_if_abandoned(const char *name, void *context)
{
	int shelf = *(int *)context, folder;

	if (strncmp(name, INTERIM, strlen(INTERIM)) != 0)
		return;
	folder = openat(shelf, name, FOLDER_FLAGS);
	/* Its maker may have given it a name between the open and the lock. */
	if (folder >= 0 && !flock(folder, LOCK_EX | LOCK_NB) && !faccessat(shelf, name, F_OK, 0))
		remove_folder(shelf, name, folder);
	close_fd(&folder);
}

/* The shelf's own lock keeps a sweep from a draft that is made and not yet locked. */
static int open_locked(struct chaos_error *error)
{
	int shelf = folders_open_state(SHELF_FOLDER, error);

	if (shelf < 0)
		return -1;
	if (TEMP_FAILURE_RETRY(flock(shelf, LOCK_EX))) {
		close_fd(&shelf);
		return error_errno(error, "cannot lock " SHELF_FOLDER);
	}
	folder_visit(shelf, ".", remove_if_abandoned, &shelf);
	return shelf;
}

int shelf_open(struct chaos_error *error)
{
	int shelf = open_locked(error);

	if (shelf >= 0)
		flock(shelf, LOCK_UN);
	return shelf;
}

static int open_image(const char *name, int lock, struct chaos_error *error)
{
	char path[sizeof(SHELF_FOLDER) + CONFIG_BAKED_MAX + 1];
	struct stat held, named;
	int folder;

	if (config_check_baked(name, error))
		return -1;
	snprintf(path, sizeof(path), SHELF_FOLDER "/%s", name);
	folder = open(path, FOLDER_FLAGS);
	if (folder >= 0 && !TEMP_FAILURE_RETRY(flock(folder, lock)) && !fstat(folder, &held) &&
	    !stat(path, &named)) {
		if (held.st_ino == named.st_ino)
			return folder;
		errno = ENOENT;
	}
	close_fd(&folder);
	if (errno == ENOENT)
		return error_set(error, CHAOS_ERROR_NOT_FOUND,
				 "no baked image is named \"%s\" (see \"chaos baked list\")", name);
	if (errno == EWOULDBLOCK)
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "baked image \"%s\" is in use by a command that is under way",
				 name);
	return error_errno(error, "cannot open %s", path);
}

int shelf_hold(const char *name, struct chaos_error *error)
{
	return open_image(name, LOCK_SH, error);
}

int shelf_seize(const char *name, struct chaos_error *error)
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

bool shelf_has_file(int fd)
{
	char link[32], path[PATH_MAX] = "", *image;
	struct stat shelf, above;

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	if (stat(SHELF_FOLDER, &shelf) || readlink(link, path, sizeof(path) - 1) < 0)
		return false;
	image = dirname(path);
	return *basename(image) != '.' && !stat(dirname(image), &above) &&
	       above.st_dev == shelf.st_dev && above.st_ino == shelf.st_ino;
}

static int choose_interim(struct draft *draft)
{
	char id[UUID_SIZE];

	if (uuid_random(id))
		return -1;
	snprintf(draft->interim, sizeof(draft->interim), INTERIM "%s", id);
	return 0;
}

int shelf_remove(const char *name, int folder, struct chaos_error *error)
{
	struct draft gone = { .shelf = shelf_open(error) };
	int result = gone.shelf < 0 ? -1 : 0;

	if (!result &&
	    (choose_interim(&gone) || renameat(gone.shelf, name, gone.shelf, gone.interim) ||
	     remove_folder(gone.shelf, gone.interim, folder)))
		result = error_errno(error, "cannot remove " SHELF_FOLDER "/%s", name);
	close_fd(&gone.shelf);
	return result;
}

static int taken(const char *name, struct chaos_error *error)
{
	return error_set(error, CHAOS_ERROR_EXISTS,
			 "a baked image is already named \"%s\" (remove it, or take another name)",
			 name);
}

int draft_open(struct draft *draft, const char *name, struct chaos_error *error)
{
	*draft = (struct draft){ .shelf = -1, .folder = -1 };
	if (config_check_baked(name, error))
		return -1;
	draft->shelf = open_locked(error);
	if (draft->shelf < 0)
		return -1;
	if (!faccessat(draft->shelf, name, F_OK, AT_SYMLINK_NOFOLLOW))
		return taken(name, error);
	if (!choose_interim(draft) && !mkdirat(draft->shelf, draft->interim, 0700))
		draft->folder = openat(draft->shelf, draft->interim, FOLDER_FLAGS);
	if (draft->folder < 0 || flock(draft->folder, LOCK_SH) || flock(draft->shelf, LOCK_UN))
		return error_errno(error, "cannot make a folder in " SHELF_FOLDER);
	return 0;
}

int draft_add(const struct draft *draft, const char *file, struct chaos_error *error)
{
	int fd = openat(draft->folder, file, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0400);

	return fd < 0 ? error_errno(error, "cannot make a file in " SHELF_FOLDER) : fd;
}

struct syncing {
	int folder;
	int failure;
};

static void sync_file(const char *name, void *context)
{
	struct syncing *syncing = context;
	int fd = openat(syncing->folder, name, O_RDONLY | O_CLOEXEC);

	if (fd < 0 || fsync(fd))
		syncing->failure = errno;
	close_fd(&fd);
}

int draft_commit(struct draft *draft, const char *name, struct chaos_error *error)
{
	struct syncing syncing = { draft->folder, 0 };

	if (folder_visit(draft->folder, ".", sync_file, &syncing) ||
	    (fsync(draft->folder) && errno != EINVAL))
		syncing.failure = errno;
	errno = syncing.failure;
	/* A rename replaces no folder that holds files. */
	if (errno || renameat(draft->shelf, draft->interim, draft->shelf, name))
		return errno == ENOTEMPTY || errno == EEXIST ?
			       taken(name, error) :
			       error_errno(error, "cannot finish the image");
	if (fsync(draft->shelf) && errno != EINVAL) {
		error_errno(error, "cannot finish the image");
		renameat(draft->shelf, name, draft->shelf, draft->interim);
		return -1;
	}
	draft->interim[0] = '\0';
	return 0;
}

void draft_close(struct draft *draft)
{
	if (draft->interim[0])
		remove_folder(draft->shelf, draft->interim, draft->folder);
	close_fd(&draft->folder);
	close_fd(&draft->shelf);
}
