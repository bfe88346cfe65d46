// SPDX-License-Identifier: BSD-2-Clause
#include "state/folders.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"

/* Its holder needs only a moment, unless it has been stopped. */
#define LOCK_PATIENCE_MS 10000

int folders_open(const char *path, struct chaos_error *error)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0 && errno == ENOENT && (!mkdir(path, 0700) || errno == EEXIST))
		fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return fd < 0 ? error_errno(error, "cannot open %s", path) : fd;
}

int folders_open_state(const char *path, struct chaos_error *error)
{
	mkdir(STATE_FOLDER, 0755);
	return folders_open(path, error);
}

int folders_open_run(const char *path, struct chaos_error *error)
{
	static const char *const folders[] = { FOLDER_DOMAINS,	  FOLDER_NAMES,	    FOLDER_UUIDS,
					       FOLDER_RESTARTING, FOLDER_PENDING,   FOLDER_SHELLS,
					       FOLDER_POOLS,	  FOLDER_VERIFIED,  FOLDER_MACS,
					       FOLDER_ADDRESSES,  FOLDER_PORTS,	    FOLDER_IPS,
					       FOLDER_RESERVED,	  FOLDER_TEMPLATES, FOLDER_RETAINED,
					       FOLDER_DYING };
	int run = folders_open(path, error);

	/* They are made in order, so the last one stands for all. */
	if (run < 0 || !faccessat(run, folders[COUNT_OF(folders) - 1], F_OK, 0))
		return run;
	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		if (mkdirat(run, folders[i], 0700) && errno != EEXIST) {
			close_fd(&run);
			return error_errno(error, "cannot make %s/%s", path, folders[i]);
		}
	}
	return run;
}

int lock_folder(int dir, const char *path)
{
	int folder = openat(dir, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct patience patience = { .limit_ms = LOCK_PATIENCE_MS };

	while (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB))
		if (errno != EWOULDBLOCK || patience_nap(&patience))
			close_fd(&folder);
	return folder;
}

void unlock_folder(int *folder)
{
	/* A process that the caller forked meanwhile would keep the lock alive past close(). */
	if (*folder >= 0)
		flock(*folder, LOCK_UN);
	close_fd(folder);
}

int folders_interim_name(char name[INTERIM_SIZE])
{
	char id[UUID_SIZE];

	if (uuid_random(id))
		return -1;
	snprintf(name, INTERIM_SIZE, INTERIM_PREFIX "%s", id);
	return 0;
}

static int open_lock(int run, const char *daemon, int flags)
{
	return openat(run, formatted("%s.lock", daemon), O_RDWR | O_CLOEXEC | flags, 0600);
}

int daemon_claim(int run, const char *daemon, struct chaos_error *error)
{
	struct flock lock = { .l_type = F_WRLCK };
	int fd = open_lock(run, daemon, O_CREAT);

	if (fd >= 0 && !fcntl(fd, F_OFD_SETLK, &lock))
		return fd;
	close_fd(&fd);
	if (errno == EAGAIN)
		return error_exists(error, "another %s is running", daemon);
	return error_errno(error, "cannot lock %s/%s.lock", RUN_FOLDER, daemon);
}

/* This tests the lock without taking it, so it never stops a daemon from starting. */
bool daemon_is_running(int run, const char *daemon)
{
	struct flock lock = { .l_type = F_WRLCK };
	cleanup_close int fd = open_lock(run, daemon, 0);

	return fd >= 0 && !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
}
