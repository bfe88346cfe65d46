// SPDX-License-Identifier: BSD-2-Clause
/* Running skopeo and mkfs.erofs. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "oci.h"

void tool_need(const char *program, const char *package)
{
	const char *folders = getenv("PATH") ?: "/bin:/usr/bin";
	char path[PATH_MAX];

	for (size_t length; *folders; folders += length + (folders[length] == ':')) {
		length = strcspn(folders, ":");
		snprintf(path, sizeof(path), "%.*s/%s", (int)length, folders, program);
		if (!access(path, X_OK))
			return;
	}
	die(CHAOS_ERROR_UNAVAILABLE, "%s is not installed (run \"apt install %s\")", program,
	    package);
}

struct tool tool_start(const char *const *arguments, int input, int output)
{
	struct tool tool = { .complaints = memfd_create("complaints", MFD_CLOEXEC) };
	cleanup_close int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	pid_t parent = getpid();

	tool.process = tool.complaints < 0 || nothing < 0 ? -1 : fork();
	if (tool.process < 0)
		die_errno("cannot start %s", arguments[0]);
	if (tool.process)
		return tool;
	if (!prctl(PR_SET_PDEATHSIG, SIGKILL) && getppid() == parent &&
	    dup2(input < 0 ? nothing : input, STDIN_FILENO) >= 0 &&
	    dup2(output < 0 ? nothing : output, STDOUT_FILENO) >= 0 &&
	    dup2(tool.complaints, STDERR_FILENO) >= 0)
		execvp(arguments[0], (char *const *)arguments);
	dprintf(tool.complaints, "%m\n");
	_exit(EXIT_FAILURE);
}

bool tool_has_ended(const struct tool *tool, int timeout_ms)
{
	cleanup_close int fd = pidfd_open(tool->process, 0);
	struct pollfd end = { .fd = fd, .events = POLLIN };

	if (fd < 0)
		die_errno("cannot wait for a program");
	return poll(&end, 1, timeout_ms) > 0;
}

static const char *last_line(int fd)
{
	static char tail[4096];
	off_t start = MAX(0, lseek(fd, 0, SEEK_END) - (off_t)sizeof(tail) + 1);
	ssize_t length = read_fully(fd, tail, sizeof(tail) - 1, start);

	while (length > 0 && tail[length - 1] == '\n')
		length--;
	tail[MAX(length, 0)] = '\0';
	return strrchr(tail, '\n') ? strrchr(tail, '\n') + 1 : tail;
}

const char *tool_finish(struct tool *tool)
{
	cleanup_close int complaints = tool->complaints;
	int status;

	if (TEMP_FAILURE_RETRY(waitpid(tool->process, &status, 0)) < 0)
		die_errno("cannot wait for a program");
	if (WIFSIGNALED(status))
		return strsignal(WTERMSIG(status));
	return status ? last_line(complaints) : NULL;
}
