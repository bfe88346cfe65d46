// SPDX-License-Identifier: BSD-2-Clause
/* Starting a command with its streams, its user and its environment, or saying why not. */
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent.h"

#define CONSOLE "/dev/hvc0"
#define STACK_SIZE (256 * 1024)

/* The new process has its parent's memory until it has run its program, and the parent waits. */
static struct process *starting;

struct launch {
	struct command *command;
	const struct place *place;
	int streams[3];
};

void process_give_up(int status, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(starting->why, sizeof(starting->why), format, arguments);
	va_end(arguments);
	starting->status = status;
	_exit(status);
}

void process_resize(const struct process *process, uint32_t window)
{
	const struct winsize size = { .ws_row = window >> 16, .ws_col = window & 0xffff };

	ioctl(process->output, TIOCSWINSZ, &size);
}

static bool open_terminal(struct process *process, struct launch *launch)
{
	int *streams = launch->streams;

	if (launch->command->is_detached) {
		streams[0] = open(CONSOLE, O_RDWR | O_NOCTTY | O_CLOEXEC);
	} else {
		process->output = open("/dev/ptmx", O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
		if (unlockpt(process->output))
			return false;
		process_resize(process, launch->command->window);
		process->input = fcntl(process->output, F_DUPFD_CLOEXEC, 0);
		streams[0] = ioctl(process->output, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC);
	}
	streams[1] = streams[2] = streams[0];
	return streams[0] >= 0;
}

static bool open_pipe(int *ours, int *theirs, bool is_input)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return false;
	*ours = ends[is_input];
	*theirs = ends[!is_input];
	return !fcntl(*ours, F_SETFL, O_NONBLOCK);
}

static bool open_streams(struct process *process, struct launch *launch)
{
	const struct command *command = launch->command;
	int *streams = launch->streams;

	if (command->has_terminal)
		return open_terminal(process, launch);
	if (command->has_input && !command->is_detached)
		open_pipe(&process->input, &streams[0], true);
	else
		streams[0] = open(command->has_input ? CONSOLE : "/dev/null",
				  O_RDONLY | O_NOCTTY | O_CLOEXEC);
	return streams[0] >= 0 && open_pipe(&process->output, &streams[1], false) &&
	       open_pipe(&process->error, &streams[2], false);
}

/* Programs open /dev/stdout again, so the streams must be their user's. */
static void take_streams(const struct launch *launch, const struct account *account)
{
	const struct command *command = launch->command;

	for (int fd = 0; fd < 3; fd++)
		if (dup2(launch->streams[fd], fd) < 0 ||
		    (account->uid && (fd || command->has_input || command->has_terminal) &&
		     fchown(fd, account->uid, -1)))
			process_give_up(CANNOT_START, "cannot give it its streams: %m");
	if (command->has_terminal)
		ioctl(STDIN_FILENO, TIOCSCTTY, 1);
}

static void find_account(struct account *account, const struct launch *launch)
{
	const struct settings *settings = launch->place->settings;

	if (launch->command->user) {
		user_find(account, launch->command->user);
		return;
	}
	*account = (struct account){ settings->uid, settings->gid,
				     .group_count = settings->group_count };
	memcpy(account->groups, settings->groups, sizeof(account->groups));
}

static void complete_environment(struct command *command, const struct account *account)
{
	static char path[] = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
	static char host[sizeof("HOSTNAME=") + HOST_NAME_MAX] = "HOSTNAME=", term[] = "TERM=xterm";

	gethostname(host + strlen("HOSTNAME="), HOST_NAME_MAX + 1);
	command_set(command, path, false);
	command_set(command, host, false);
	if (account->home)
		command_set(command, account->home, false);
	if (command->has_terminal)
		command_set(command, term, false);
	/* execvp() searches the PATH of this process. */
	environ = command->env.items;
}

static __attribute__((noreturn)) void execute(struct command *command, int busybox)
{
	struct words *argv = &command->entrypoint;

	for (size_t i = 0; i < command->arguments.count; i++)
		words_add(argv, command->arguments.items[i]);
	if (!argv->count)
		process_give_up(CANNOT_START, "no command was given, and the image has none");
	if (command->is_tool)
		fexecve(busybox, argv->items, environ);
	else
		execvp(argv->items[0], argv->items);
	if (errno == ENOENT && !strchr(argv->items[0], '/'))
		process_give_up(NOT_FOUND, "cannot run \"%.200s\": it is not in the PATH",
				argv->items[0]);
	if (errno == ENOENT && !access(argv->items[0], F_OK))
		process_give_up(NOT_FOUND, "cannot run \"%.200s\": its interpreter is missing",
				argv->items[0]);
	process_give_up(errno == ENOENT ? NOT_FOUND : CANNOT_RUN, "cannot run \"%.200s\": %m",
			argv->items[0]);
}

static int become_command(void *context)
{
	const struct launch *launch = context;
	struct command *command = launch->command;
	int busybox = command->is_tool ? open(BUSYBOX, O_PATH | O_CLOEXEC) : -1;
	struct account account = { 0 };

	child_detach();
	child_set_limits();
	if (launch->place->enter)
		launch->place->enter(command);
	find_account(&account, launch);
	take_streams(launch, &account);
	complete_environment(command, &account);
	if (chdir(command->workdir))
		process_give_up(CANNOT_RUN, "cannot enter \"%.200s\": %m", command->workdir);
	if (setgroups(account.group_count, account.groups) || setgid(account.gid) ||
	    setuid(account.uid))
		process_give_up(CANNOT_START, "cannot become user %u: %m", account.uid);
	execute(command, busybox);
}

bool process_start(struct process *process, struct command *command, const struct place *place)
{
	static char stack[STACK_SIZE] __attribute__((aligned(16)));
	struct launch launch = { command, place, { -1, -1, -1 } };
	int flags = CLONE_VM | CLONE_VFORK | CLONE_PIDFD | SIGCHLD | place->clone_flags;

	*process = (struct process){ .pid = -1, .input = -1, .output = -1, .error = -1 };
	starting = process;
	if (open_streams(process, &launch))
		process->pid =
			clone(become_command, stack + STACK_SIZE, flags, &launch, &process->pidfd);
	if (process->pid < 0) {
		process->status = CANNOT_START;
		snprintf(process->why, sizeof(process->why), "cannot start a process: %m");
	}
	for (int fd = 0; fd < 3; fd++)
		if (!fd || launch.streams[fd] != launch.streams[0])
			close(launch.streams[fd]);
	if (process->status && process->pid > 0)
		waitpid(process->pid, NULL, 0);
	return !process->status;
}

static bool has_mask_bit(pid_t pid, int number)
{
	static const char *const masks[] = { "\nSigBlk:", "\nSigIgn:", "\nSigCgt:" };
	char path[32], text[4096];

	snprintf(path, sizeof(path), "/proc/%d/status", pid);
	read_file(path, text, sizeof(text));
	for (size_t i = 0; i < ARRAY_SIZE(masks); i++) {
		const char *mask = strstr(text, masks[i]);

		if (!mask || (strtoull(mask + strlen(masks[i]), NULL, 16) >> (number - 1) & 1))
			return true;
	}
	return false;
}

/* A signal shows as not blocked for as long as sigtimedwait() waits for it. */
bool process_heeds(pid_t pid, int number)
{
	char path[32], call[16];

	snprintf(path, sizeof(path), "/proc/%d/syscall", pid);
	for (int look = 0; look < 2; look++)
		if (has_mask_bit(pid, number) || (read_file(path, call, sizeof(call)) > 0 &&
						  strtol(call, NULL, 10) == SYS_rt_sigtimedwait))
			return true;
	return false;
}
