// SPDX-License-Identifier: BSD-2-Clause
/* Running another program for what it prints. */
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "doctor.h"

/* Root's PATH lacks these after a plain su. */
#define SYSTEM_PATH "/usr/local/sbin:/usr/sbin:/usr/bin"
#define TIME_LIMIT_S 300

static _Noreturn void become(const char *const *words, int file)
{
	char *path, *stream;
	struct stat status;

	if (fstat(file, &status) || dup2(file, STDOUT_FILENO) < 0 ||
	    dup2(file, STDERR_FILENO) < 0 ||
	    asprintf(&path, "%s:" SYSTEM_PATH, getenv("PATH") ?: SYSTEM_PATH) < 0 ||
	    asprintf(&stream, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino) < 0 ||
	    setenv("PATH", path, 1) || setenv("JOURNAL_STREAM", stream, 1))
		_exit(EXIT_FAILURE);
	signal(SIGALRM, SIG_DFL);
	alarm(TIME_LIMIT_S);
	execvp(words[0], (char *const *)words);
	_exit(PROGRAM_MISSING);
}

static char *read_all(int file)
{
	off_t size = file < 0 ? 0 : lseek(file, 0, SEEK_END);
	char *text = need_memory(calloc(1, size > 0 ? size + 1 : 1));

	if (size > 0)
		(void)!pread(file, text, size, 0);
	return text;
}

int program_run(const char *const *words, char **output)
{
	int file = memfd_create("output", MFD_CLOEXEC), status;
	pid_t child;
	bool has_exited;

	/* If the caller ignored it, there would be no status to wait for. */
	signal(SIGCHLD, SIG_DFL);
	child = file < 0 ? -1 : fork();
	if (!child)
		become(words, file);
	has_exited = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
	*output = read_all(file);
	if (file >= 0)
		close(file);
	return has_exited ? WEXITSTATUS(status) : -1;
}
