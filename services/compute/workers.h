/* SPDX-License-Identifier: BSD-2-Clause */
/* The queue of jobs, and a thread for each VM that may run. */
#ifndef COMPUTE_WORKERS_H
#define COMPUTE_WORKERS_H

#include <sys/queue.h>

#include "vm.h"

struct job {
	TAILQ_ENTRY(job) link;
	struct task task;
	int client; /* its socket. The job is dropped if that hangs up */
	/* Called once, on any thread. It takes over the JSON, which is NULL if memory ran out. */
	void (*answer)(struct job *job, unsigned int http_status, char *json);
};

struct workers;

/* These also run one program, to see that the image works. NULL once they have said why not. */
struct workers *workers_start(const struct instance *instance);

/* The job must last until it is answered. With the queue full, that is at once. */
void workers_submit(struct workers *workers, struct job *job);

/* Answer every job, now and from now on, and return when no VM is left. */
void workers_stop(struct workers *workers);
void workers_free(struct workers *workers);

#endif
