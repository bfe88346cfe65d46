// SPDX-License-Identifier: BSD-2-Clause
/* Taking over the user's terminal, and giving it back however the command ends. */
#include <signal.h>
#include <stdatomic.h>
#include <termios.h>

#include "cli.h"

static struct termios saved;
static atomic_bool is_raw;
static const char *_Atomic parting;

bool terminal_is_taken(void)
{
	pid_t owner = tcgetpgrp(STDIN_FILENO);

	return owner > 0 && owner != getpgrp();
}

void terminal_on_leave(const char *sequence)
{
	if (isatty(STDOUT_FILENO))
		parting = sequence;
}

void terminal_leave(void)
{
	const char *sequence = atomic_exchange(&parting, NULL);

	if (is_raw)
		tcsetattr(STDIN_FILENO, TCSANOW, &saved);
	is_raw = false;
	if (sequence && write(STDOUT_FILENO, sequence, strlen(sequence)) < 0)
		return; /* The terminal is gone. */
}

/* The action is the default again by now, so the signal goes on to end the process. */
static void leave_and_die(int number)
{
	terminal_leave();
	raise(number);
}

static bool is_fatal(int number)
{
	static const int others[] = {
		SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH
	};

	for (size_t i = 0; i < COUNT_OF(others); i++)
		if (number == others[i])
			return false;
	return true;
}

/* One that is ignored, as SIGHUP is under nohup, stays so. */
static void catch_fatal_signals(void)
{
	const struct sigaction action = { .sa_handler = leave_and_die, .sa_flags = SA_RESETHAND };
	struct sigaction old;

	for (int number = 1; number < NSIG; number++)
		if (is_fatal(number) && !sigaction(number, NULL, &old) && old.sa_handler == SIG_DFL)
			sigaction(number, &action, NULL);
}

void terminal_enter(void)
{
	struct termios raw;

	catch_fatal_signals();
	atexit(terminal_leave);
	if (terminal_is_taken() || tcgetattr(STDIN_FILENO, &saved))
		return;
	raw = saved;
	cfmakeraw(&raw);
	/* Many small guests end their lines with a bare LF. */
	raw.c_oflag = saved.c_oflag;
	is_raw = true;
	tcsetattr(STDIN_FILENO, TCSANOW, &raw);
}
