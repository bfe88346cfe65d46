/* SPDX-License-Identifier: BSD-2-Clause */
/* Setting up a daemon's process. */
#ifndef PROCESS_H
#define PROCESS_H

#include <signal.h>
#include <sys/resource.h>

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

static inline void raise_file_limit(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

#endif
