/* SPDX-License-Identifier: BSD-2-Clause */
/* A pool of threads that run jobs, first come first served. With one thread they run in order. */
#ifndef WORKERS_H
#define WORKERS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

#include "thread.h"

/* The member `job` of the caller's own struct, zeroed at first. Once it runs it is the caller's. */
struct job {
	TAILQ_ENTRY(job) link;
	int64_t due_ms;
	bool is_queued;
};

#define JOB_OWNER(pointer, type) ((type *)((char *)(pointer) - offsetof(type, job)))

struct workers {
	void (*run)(struct job *job);
	unsigned int least; /* threads that wait for jobs. A job that is due later needs one */
	unsigned int most; /* the others start with a job, and end when none is left */
	size_t stack_size; /* or 0 for the usual */

	/* The rest start as 0. */
	atomic_bool is_stopping;
	pthread_mutex_t lock;
	pthread_cond_t changed, ended;
	TAILQ_HEAD(, job) queue;
	unsigned int jobs; /* queued or running */
	unsigned int threads;
	pthread_t last_ended; /* and not yet joined, or 0 */
};

/* With `least` at 0 this cannot fail. */
int workers_start(struct workers *workers, struct chaos_error *error);

/*
 * Have a job run once monotonic_ms() has reached `due_ms`. One that is still queued runs only
 * once, at the earlier time. Fails with errno if the pool is stopping, or if the job should get a
 * new thread and cannot.
 */
int workers_submit_at(struct workers *workers, struct job *job, int64_t due_ms);
#define workers_submit(workers, job) workers_submit_at(workers, job, 0)

/* Take back the first queued job that matches, or return NULL. */
struct job *workers_take(struct workers *workers, bool (*matches)(struct job *job, void *context),
			 void *context);

/*
 * Set `is_stopping`, run the queued jobs whether or not they are due, and wait for the threads to
 * end. The pool may be freed unless the deadline, which may be NEVER, came first.
 */
void workers_stop(struct workers *workers, int64_t deadline_ms);

#endif
