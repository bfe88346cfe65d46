// SPDX-License-Identifier: BSD-2-Clause
/* Whether chaosd is draining the consoles. While it is not, chaos-consoled does. */
#include <fcntl.h>

#include "base/cleanup.h"
#include "state/folders.h"

/* It has a process's own lock, as only that kind tells who holds it. */
#define DUTY_FILE "consoles.lock"

int duty_take(int run)
{
	int fd = openat(run, DUTY_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	if (fd >= 0 && fcntl(fd, F_SETLK, &(struct flock){ .l_type = F_WRLCK }))
		close_fd(&fd);
	return fd;
}

bool duty_is_done(int run)
{
	cleanup_close int fd = openat(run, DUTY_FILE, O_RDONLY | O_CLOEXEC);
	struct flock lock = { .l_type = F_WRLCK };
	bool is_taken = fd >= 0 && !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;

	return is_taken && !process_is_stopped(lock.l_pid);
}
