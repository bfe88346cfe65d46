// SPDX-License-Identifier: BSD-2-Clause
/* Starting other programs. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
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

/* As under systemd: select() still works, and a server may ask for more. */
void child_set_limits(void)
{
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ .rlim_cur = 1024, .rlim_max = 524288 });
	setrlimit(RLIMIT_NPROC, &(struct rlimit){ RLIM_INFINITY, RLIM_INFINITY });
}

/* There is no limit here: whoever waits for the guest has one. */
static int await_end(pid_t pid, const char *awaited, const struct settings *settings)
{
	int64_t timeout_us = SILENCE_US;
	pid_t ended;
	int status;

	while (!(ended = waitpid(pid, &status, WNOHANG))) {
		if (power_await_signal(settings, timeout_us) >= 0)
			continue;
		say("waiting for %s", awaited);
		timeout_us = FOREVER;
	}
	if (ended < 0)
		die("cannot wait for %s: %s", awaited, strerror(errno));
	/* This may have taken the signal for a process of the application. */
	raise(SIGCHLD);
	return status;
}

int child_run(const struct child *child, const struct settings *settings)
{
	pid_t pid = fork();

	if (pid < 0)
		die("cannot start %s: %s", child->argv[0], strerror(errno));
	if (!pid) {
		child_detach();
		execve(child->path, (char *const *)child->argv, child->env);
		die("cannot run %s: %s", child->argv[0], strerror(errno));
	}
	return await_end(pid, child->awaited, settings);
}

void child_run_hook(const struct settings *settings, const char *name, const char *const *argv)
{
	const struct child hook = { argv[0], argv, settings->env, name };
	int status = child_run(&hook, settings);

	if (WIFSIGNALED(status))
		die("%s was ended by signal %d", name, WTERMSIG(status));
	if (status)
		die("%s exited with status %d", name, WEXITSTATUS(status));
}
