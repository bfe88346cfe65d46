// SPDX-License-Identifier: BSD-2-Clause
#include "state/duty.h"

#include <fcntl.h>
#include <string.h>

#include "base/system.h"
#include "base/host.h"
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

/* By a signal or a debugger. The state follows the name, which is in parentheses. */
static bool is_suspended(pid_t pid)
{
	const char *name_end = NULL;
	char line[64];

	if (read_line(line, sizeof(line), "/proc/%d/task/%d/stat", pid, pid))
		name_end = strrchr(line, ')');
	return name_end && (!strncmp(name_end, ") T", 3) || !strncmp(name_end, ") t", 3));
}

bool duty_is_done(int run)
{
	int fd = openat(run, DUTY_FILE, O_RDONLY | O_CLOEXEC);
	struct flock lock = { .l_type = F_WRLCK };
	bool is_taken = fd >= 0 && !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;

	close_fd(&fd);
	return is_taken && !is_suspended(lock.l_pid);
}

int chaos_host_drains_consoles(const struct chaos_host *host)
{
	return daemon_is_running(host->run, "chaosd") || daemon_is_running(host->run, DUTY_STANDBY);
}
