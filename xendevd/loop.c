// SPDX-License-Identifier: BSD-2-Clause
/*
 * Nothing here needs undoing. A loop device keeps the open file that it was given,
 * and with it the flock, and clears itself at its last close. So the lock lasts
 * exactly as long as the guest's use, whichever process is killed and when.
 */
#include <sys/file.h>

#include "disk.h"

#define LOOP_CONTROL "/dev/loop-control"
#define CLAIM_TRIES 1000

static int open_locked(const char *path, bool writable, struct chaos_error *error)
{
	cleanup_close int fd = open(path, (writable ? O_RDWR : O_RDONLY) | O_CLOEXEC);

	if (fd < 0)
		return error_errno(error, "cannot open it%s", writable ? " for writing" : "");
	if (!flock(fd, (writable ? LOCK_EX : LOCK_SH) | LOCK_NB))
		return take_fd(&fd);
	if (errno == EWOULDBLOCK)
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "it is in use by another guest or a program");
	return error_errno(error, "cannot lock it");
}

/* Another program may take the free device first. Configuring it is what claims it. */
static int claim(int control, const struct loop_config *config)
{
	for (int try = 0; try < CLAIM_TRIES; try++) {
		int number = ioctl(control, LOOP_CTL_GET_FREE), loop;
		char path[32];

		if (number < 0)
			return -1;
		snprintf(path, sizeof(path), "/dev/loop%d", number);
		loop = open(path, O_RDWR | O_CLOEXEC);
		if (loop >= 0 && !ioctl(loop, LOOP_CONFIGURE, config))
			return loop;
		close_fd(&loop);
		if (errno != EBUSY && errno != ENXIO && errno != ENOENT)
			break;
	}
	return -1;
}

int loop_configure(const struct loop_config *config, struct chaos_error *error)
{
	cleanup_close int control = open(LOOP_CONTROL, O_RDWR | O_CLOEXEC);
	int loop;

	if (control < 0)
		return error_errno(error, "cannot open %s (is the loop module loaded?)",
				   LOOP_CONTROL);
	loop = claim(control, config);
	return loop < 0 ? error_errno(error, "cannot set up a loop device") : loop;
}

int loop_attach(const char *path, bool writable, struct chaos_error *error)
{
	cleanup_close int file = open_locked(path, writable, error);
	const struct loop_config config = {
		.fd = file,
		.info.lo_flags = LO_FLAGS_AUTOCLEAR | (writable ? 0 : LO_FLAGS_READ_ONLY),
		.info.lo_file_name = LOOP_LABEL "disk",
	};

	return file < 0 ? -1 : loop_configure(&config, error);
}
