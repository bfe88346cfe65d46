/* SPDX-License-Identifier: BSD-2-Clause */
/* Waiting on the monotonic clock, and starting and scheduling threads. */
#ifndef THREAD_H
#define THREAD_H

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"

#define NEVER INT64_MAX
#define BACKGROUND_NICENESS 10

/* `deadline_ms` is on the clock of monotonic_ms(), or NEVER. */
static inline void wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t deadline_ms)
{
	const struct timespec deadline = { deadline_ms / 1000, deadline_ms % 1000 * 1000000 };

	if (deadline_ms == NEVER)
		pthread_cond_wait(condition, lock);
	else
		pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &deadline);
}

static inline int thread_start(pthread_t *thread, void *(*run)(void *), void *context,
			       struct chaos_error *error)
{
	errno = pthread_create(thread, NULL, run, context);
	return errno ? error_errno(error, "cannot start a thread") : 0;
}

/* How many threads of this process can run at once. */
static inline unsigned int thread_cpus(void)
{
	cpu_set_t cpus;

	return sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 : CPU_COUNT(&cpus);
}

static inline void thread_move_to_background(void)
{
	setpriority(PRIO_PROCESS, gettid(), BACKGROUND_NICENESS);
}

#endif
