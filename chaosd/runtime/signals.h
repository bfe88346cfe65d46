/* SPDX-License-Identifier: BSD-2-Clause */
/* The signals that a daemon takes in its own time. */
#ifndef SIGNALS_H
#define SIGNALS_H

#include <signal.h>

/* Block SIGTERM, SIGINT and SIGHUP, and return them. Ignore SIGPIPE. Threads inherit both. */
static inline sigset_t signals_hold(void)
{
	sigset_t held;

	signal(SIGPIPE, SIG_IGN);
	sigemptyset(&held);
	sigaddset(&held, SIGTERM);
	sigaddset(&held, SIGINT);
	sigaddset(&held, SIGHUP);
	sigprocmask(SIG_BLOCK, &held, NULL);
	return held;
}

#endif
