// SPDX-License-Identifier: BSD-2-Clause
#include "base/program.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMPLAINTS_SIZE 65536

int complaints_open(void)
{
	cleanup_close int fd = memfd_create("complaints", MFD_CLOEXEC | MFD_ALLOW_SEALING);

	if (fd < 0 || ftruncate(fd, COMPLAINTS_SIZE) || fcntl(fd, F_ADD_SEALS, F_SEAL_GROW))
		return -1;
	return take_fd(&fd);
}

struct short_text complaints_read(int complaints)
{
	struct short_text line = { "" };

	read_fully(complaints, line.text, sizeof(line.text) - 1, 0);
	line.text[strcspn(line.text, "\n")] = '\0';
	return line;
}

static int give(posix_spawn_file_actions_t *actions, int fd, int as)
{
	return fd < 0 ? posix_spawn_file_actions_addopen(actions, as, "/dev/null", O_RDWR, 0) :
			posix_spawn_file_actions_adddup2(actions, fd, as);
}

int program_spawn(pid_t *pid, const char *name, char *const *arguments, int folder,
		  const int streams[3], short flags)
{
	static const char folders[][24] = { "", "/usr/local/sbin/", "/usr/sbin/" };
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int failure;
	sigset_t none, all;

	sigemptyset(&none);
	sigfillset(&all);
	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setsigdefault(&attributes, &all);
	posix_spawnattr_setflags(&attributes, flags);
	failure = (folder < 0 ? 0 : posix_spawn_file_actions_addfchdir_np(&actions, folder))	?:
			  give(&actions, streams[0], STDIN_FILENO)				?:
			  give(&actions, streams[1], STDOUT_FILENO)				?:
			  give(&actions, streams[2], STDERR_FILENO)				?:
			  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1) ?:
			  ENOENT;
	for (size_t i = 0; failure == ENOENT && i < COUNT_OF(folders); i++)
		failure = posix_spawnp(pid, formatted("%s%s", folders[i], name), &actions,
				       &attributes, arguments, environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

int program_start(struct program *program, const char *const *arguments, int in, int out,
		  struct chaos_error *error)
{
	program->name = *arguments;
	program->complaints = complaints_open();
	if (program->complaints >= 0)
		errno = program_spawn(&program->pid, *arguments, (char *const *)arguments, -1,
				      (int[]){ in, out, program->complaints },
				      POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	if (program->complaints >= 0 && !errno)
		return 0;
	program->pid = 0;
	close_fd(&program->complaints);
	if (errno == ENOENT)
		return error_unavailable(error, "%s is not installed", *arguments);
	return error_errno(error, "cannot start %s", *arguments);
}

int program_finish(struct program *program, struct chaos_error *error)
{
	cleanup_close int complaints = program->complaints;
	int status = 0;
	/* A caller that ignores SIGCHLD leaves only the complaints to go by. */
	bool is_known = TEMP_FAILURE_RETRY(waitpid(program->pid, &status, 0)) > 0;
	const struct short_text line = complaints_read(complaints);

	program->pid = 0;
	if (is_known ? !status : !*line.text)
		return 0;
	if (*line.text)
		return error_set(error, CHAOS_ERROR_SYSTEM, "%s", line.text);
	return error_set(error, CHAOS_ERROR_SYSTEM, "%s failed", program->name);
}

void program_abandon(struct program *program)
{
	int saved = errno;

	if (program->pid) {
		kill(program->pid, SIGKILL);
		program_finish(program, NULL);
	}
	errno = saved;
}
