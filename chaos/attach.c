// SPDX-License-Identifier: BSD-2-Clause
/* Standing in for a guest's command: its streams, its signals, its terminal and its status. */
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>

#include "cli.h"

#define EXIT_CANNOT_RUN 126
#define EXIT_NO_COMMAND 127

static struct chaos_process *attached;

int attach_check(const struct command *command)
{
	if (given(command, "-i") && given(command, "-t") && !given(command, "-d") &&
	    !isatty(STDIN_FILENO))
		return fail_with("the input is not a terminal (give -i without -t)");
	return 0;
}

int attach_fail(const struct chaos_error *error)
{
	int status = fail(error);

	if (error->code == CHAOS_ERROR_NO_COMMAND)
		return EXIT_NO_COMMAND;
	return error->code == CHAOS_ERROR_CANNOT_RUN ? EXIT_CANNOT_RUN : status;
}

static void pass_on(int number)
{
	chaos_process_signal(attached, number);
}

static void pass_size_on(int number UNUSED)
{
	struct winsize size;
	int saved = errno;

	if (!ioctl(STDIN_FILENO, TIOCGWINSZ, &size) || !ioctl(STDOUT_FILENO, TIOCGWINSZ, &size))
		chaos_process_resize(attached, size.ws_row, size.ws_col);
	errno = saved;
}

/* A SIGHUP that nohup has us ignore stays with us. */
static void catch_signals(bool has_terminal)
{
	static const int passed[] = { SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM };
	const struct sigaction action = { .sa_handler = pass_on };
	struct sigaction old;

	for (size_t i = 0; i < COUNT_OF(passed); i++)
		sigaction(passed[i], &action, NULL);
	if (!sigaction(SIGHUP, &action, &old) && old.sa_handler == SIG_IGN)
		sigaction(SIGHUP, &old, NULL);
	sigaction(SIGWINCH,
		  has_terminal ? &(struct sigaction){ .sa_handler = pass_size_on } : &action, NULL);
	signal(SIGPIPE, SIG_IGN);
}

/* The command's own terminal has turned its newlines already. */
static void take_terminal(void)
{
	struct termios modes;

	terminal_enter();
	if (terminal_is_taken() || tcgetattr(STDIN_FILENO, &modes))
		return;
	modes.c_oflag &= ~OPOST;
	tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

static void name_cause(const struct chaos_guest *guest, enum chaos_exit_cause cause)
{
	if (cause == CHAOS_EXIT_OUT_OF_MEMORY)
		fail_as(CHAOS_ERROR_NO_MEMORY,
			"%s: out of memory: the command was killed (raise -m)",
			chaos_guest_name(guest));
	else if (cause == CHAOS_EXIT_TIMED_OUT)
		fail_as(CHAOS_ERROR_TIMEOUT, "%s: the guest was stopped at its timeout",
			chaos_guest_name(guest));
}

/* The handle is left to the exit, as a signal may yet come for it. */
int attach_to(const struct command *command, struct chaos_process *process)
{
	struct chaos_error error;
	struct chaos_exit exit;
	bool failed;

	attached = process;
	catch_signals(given(command, "-t"));
	if (given(command, "-t") && given(command, "-i"))
		take_terminal();
	failed = chaos_process_wait(process, -1, &exit, &error);
	terminal_leave();
	if (failed)
		return fail(&error);
	name_cause(chaos_process_guest(process), exit.cause);
	return exit.status;
}
