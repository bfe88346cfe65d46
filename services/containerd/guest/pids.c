// SPDX-License-Identifier: BSD-2-Clause
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>

#include "pod.h"

#define NOBODY 65535
#define STACK_SIZE 16384

int pids_name(uint32_t number, pid_t pid)
{
	return symlink(formatted("/proc/%d/ns/pid", pid), formatted(POD_PID_NAMESPACE, number));
}

/* It only reaps orphans. A container that may trace it finds no way out through its root. */
int pids_pause(void)
{
	int context = fsopen("tmpfs", 0);

	signal(SIGCHLD, SIG_IGN);
	if (fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) ||
	    fchdir(fsmount(context, 0, MOUNT_ATTR_RDONLY)) || chroot(".") || setgid(NOBODY) ||
	    setuid(NOBODY) || write(STDOUT_FILENO, "", 1) != 1)
		return EXIT_FAILURE;
	closefrom(0);
	for (;;)
		pause();
}

static int become_pause(void *ready)
{
	if (dup2(*(int *)ready, STDOUT_FILENO) >= 0)
		execl("/proc/self/exe", "/pause", NULL);
	_exit(EXIT_FAILURE);
}

static pid_t start_pause(void)
{
	static char stack[STACK_SIZE] __attribute__((aligned(16)));
	cleanup_close int reader = -1;
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return -1;
	reader = ends[0];
	pid = clone(become_pause, stack + STACK_SIZE,
		    CLONE_NEWPID | CLONE_VM | CLONE_VFORK | SIGCHLD, &ends[1]);
	close_fd(&ends[1]);
	// NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): others need it too
	return read(reader, &(char){ 0 }, 1) == 1 ? pid : -1;
}

int pids_share(const struct call *call)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static pid_t pid;

	guard(&lock);
	if (pid > 0)
		return 0;
	pid = start_pause();
	if (pid < 0 || pids_name(call->number, pid))
		return error_errno(call->error, "cannot make the pod's PID namespace");
	return 0;
}
