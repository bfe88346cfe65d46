// SPDX-License-Identifier: BSD-2-Clause
/* Starting other programs. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "init.h"

void child_detach(void)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setsid();
}

int child_run(const char *path, const char *const *argv, char *const *env, unsigned int seconds)
{
	pid_t child = fork();
	int status;

	if (!child) {
		child_detach();
		alarm(seconds);
		execve(path, (char *const *)argv, env);
		die("cannot run %s: %s", argv[0], strerror(errno));
	}
	if (child < 0 || waitpid(child, &status, 0) < 0)
		die("cannot start %s: %s", argv[0], strerror(errno));
	return status;
}
