// SPDX-License-Identifier: BSD-2-Clause
/* A logger reads descriptors 3 and 4, and closes 5 once it is ready. */
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/pidfd.h>
#include <sys/wait.h>

#include "streams.h"

#define FIRST_FD 3
#define PIPES 3
#define READY_MS 60000
#define END_MS 2000

/* Returns an errno. The ends go by way of high numbers, as one may have another's place. */
static int spawn(pid_t *pid, char *const *arguments, char *const *variables, const int ends[PIPES])
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int failure = 0, high = FIRST_FD + PIPES;
	sigset_t all;

	for (int i = 0; i < PIPES; i++)
		high = ends[i] >= high ? ends[i] + 1 : high;
	sigfillset(&all);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &all);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
	posix_spawn_file_actions_init(&actions);
	for (int i = 0; i < PIPES; i++)
		failure = failure ?: posix_spawn_file_actions_adddup2(&actions, ends[i], high + i);
	for (int i = 0; i < PIPES; i++)
		failure =
			failure ?:
				  posix_spawn_file_actions_adddup2(&actions, high + i, FIRST_FD + i);
	failure = failure ?: posix_spawn_file_actions_addclosefrom_np(&actions, FIRST_FD + PIPES);
	failure =
		failure ?:
			  posix_spawn(pid, arguments[0], &actions, &attributes, arguments, variables);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return failure;
}

static bool open_pipe(int *reader, int *writer)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return false;
	*reader = ends[0];
	*writer = ends[1];
	return true;
}

pid_t logger_start(char *const *arguments, const char *container, int fds[3],
		   struct chaos_error *error)
{
	cleanup_free char *id = text_new("CONTAINER_ID=%s", container);
	cleanup_free char *space = text_new("CONTAINER_NAMESPACE=%s", shim_namespace);
	int theirs[PIPES] = { -1, -1, -1 };
	cleanup_close int ready = -1;
	pid_t pid = -1;

	if (open_pipe(&theirs[0], &fds[1]) && open_pipe(&theirs[1], &fds[2]) &&
	    open_pipe(&ready, &theirs[2]))
		errno = spawn(&pid, arguments, (char *[]){ id, space, NULL }, theirs);
	for (int i = 0; i < PIPES; i++)
		close_fd(&theirs[i]);
	if (pid < 0)
		return error_errno(error, "cannot start the logger %.200s", arguments[0]);
	if (poll(&(struct pollfd){ ready, POLLIN, 0 }, 1, READY_MS) > 0)
		return pid;
	logger_finish(pid);
	return error_invalid(error, "the logger %.200s did not get ready within %d s", arguments[0],
			     READY_MS / 1000);
}

void logger_finish(pid_t logger)
{
	static const int signals[] = { SIGTERM, SIGKILL };
	cleanup_close int process = pidfd_open(logger, 0);

	for (size_t i = 0; i < COUNT_OF(signals); i++)
		if (poll(&(struct pollfd){ process, POLLIN, 0 }, 1, END_MS) <= 0)
			kill(logger, signals[i]);
	waitpid(logger, NULL, 0);
}
