// SPDX-License-Identifier: BSD-2-Clause
/*
 * Starting a bootloader, and seeing that it ends. It runs in a PID namespace whose first process is
 * ours. That ends with the bootloader or with us, and Linux then kills all the others.
 */
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "sandbox.h"

#define TAIL_SIZE 300
/* A process that waits for a dead disk outlasts SIGKILL. */
#define END_PATIENCE_MS 5000
#define EXIT_SIGNALLED 128

static char *const environment[] = { "PATH=/usr/local/bin:/usr/bin:/usr/sbin", "LC_ALL=C",
				     "TMPDIR=" SCRATCH OUTPUT, NULL };

static _Noreturn void give_up(const struct chaos_error *error)
{
	fprintf(stderr, "%s\n", error->message);
	_exit(EXIT_FAILURE);
}

static _Noreturn void be_bootloader(const struct sandbox *sandbox)
{
	struct chaos_error error;

	if (confine(sandbox, &error))
		give_up(&error);
	execve(*sandbox->arguments, sandbox->arguments, environment);
	error_errno(&error, "cannot run it as an unprivileged user");
	give_up(&error);
}

static int set_files(const struct sandbox *sandbox, int output)
{
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

	if (nothing < 0 || dup2(output, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0 ||
	    dup2(nothing, STDIN_FILENO) < 0 || dup2(sandbox->scratch, SCRATCH_FD) < 0 ||
	    fcntl(SCRATCH_FD, F_SETFD, 0))
		return -1;
	return close_range(SCRATCH_FD + 1, ~0U, 0);
}

static _Noreturn void be_init(const struct sandbox *sandbox, int output)
{
	struct pollfd parent = { .fd = output };
	struct chaos_error error;
	pid_t bootloader = -1, ended;
	int status = 0;

	/* If we are gone already, the pipe has no reader. */
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || poll(&parent, 1, 0))
		_exit(EXIT_FAILURE);
	if (!set_files(sandbox, output) && setsid() >= 0)
		bootloader = fork();
	if (!bootloader)
		be_bootloader(sandbox);
	if (bootloader < 0) {
		error_errno(&error, "cannot start it");
		give_up(&error);
	}
	do
		ended = wait(&status);
	while (ended > 0 && ended != bootloader);
	_exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status));
}

/* Add to the last that it has printed. False at the end of its output. */
static bool read_tail(int output, char tail[TAIL_SIZE])
{
	char text[TAIL_SIZE + 4096];
	size_t length = stpcpy(text, tail) - text;
	ssize_t got = read(output, text + length, sizeof(text) - length - 1);

	if (got <= 0)
		return false;
	for (; got; got--, length++)
		text[length] = text[length] ?: ' ';
	text[length] = '\0';
	memcpy(tail, text + length - MIN(length, TAIL_SIZE - 1), MIN(length, TAIL_SIZE - 1) + 1);
	return true;
}

static int watch(const struct sandbox *sandbox, int output, int caller, char tail[TAIL_SIZE],
		 struct chaos_error *error)
{
	struct pollfd sources[] = { { output, POLLIN, 0 }, { caller, POLLRDHUP, 0 } };
	int64_t deadline_ms = monotonic_ms() + sandbox->timeout_s * 1000LL, left_ms;

	while ((left_ms = deadline_ms - monotonic_ms()) > 0) {
		if (poll(sources, COUNT_OF(sources), MIN(left_ms, INT32_MAX)) <= 0)
			continue;
		if (sources[1].revents)
			return error_set(error, CHAOS_ERROR_CANCELLED, "interrupted");
		if (!read_tail(output, tail))
			return 0;
	}
	return error_set(error, CHAOS_ERROR_TIMEOUT,
			 "it took longer than the bootloader_timeout of %u s", sandbox->timeout_s);
}

/* Returns its exit status, or -1 if some process is left. */
static int await_end(pid_t init)
{
	struct patience patience = { .limit_ms = END_PATIENCE_MS };
	int status;

	while (waitpid(init, &status, WNOHANG) != init)
		if (patience_nap(&patience))
			return -1;
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
}

static const char *last_line(char *text)
{
	size_t length = strlen(text);
	const char *newline;

	while (length && strchr(" \t\r\n", text[length - 1]))
		text[--length] = '\0';
	newline = strrchr(text, '\n');
	return newline ? newline + 1 : text;
}

static int judge(const struct sandbox *sandbox, int status, char *tail, struct chaos_error *error)
{
	const char *line = last_line(tail);

	/* pygrub removes a file that did not fit. */
	if (scratch_is_full(sandbox->scratch) || (status && strstr(tail, strerror(ENOSPC))))
		return error_invalid(error,
				     "the kernel and ramdisk are larger than the limit of %u MiB",
				     sandbox->output_mib);
	if (!status)
		return 0;
	if (status < 0)
		return error_set(error, CHAOS_ERROR_TIMEOUT, "it left a process that does not end");
	if (status > EXIT_SIGNALLED && sigabbrev_np(status - EXIT_SIGNALLED))
		return error_invalid(error, "it was killed by SIG%s",
				     sigabbrev_np(status - EXIT_SIGNALLED));
	return *line ? error_invalid(error, "%s", line) :
		       error_invalid(error, "it exited with status %d", status);
}

int supervise(const struct sandbox *sandbox, int caller, struct chaos_error *error)
{
	char tail[TAIL_SIZE] = "";
	int ends[2];
	pid_t init;

	if (unshare(CLONE_NEWPID) || pipe2(ends, O_CLOEXEC))
		return error_errno(error, "cannot make a PID namespace for it");
	init = fork();
	if (init < 0)
		return error_errno(error, "cannot start it");
	close_fd(&ends[init ? 1 : 0]);
	if (!init)
		be_init(sandbox, ends[1]);
	if (!watch(sandbox, ends[0], caller, tail, error))
		return judge(sandbox, await_end(init), tail, error);
	kill(init, SIGKILL);
	await_end(init);
	return -1;
}
