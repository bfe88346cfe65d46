// SPDX-License-Identifier: BSD-2-Clause
#include "guests.h"
#include "workers.h"

#define THREADS_MAX 64

struct call {
	struct job job;
	void (*function)(struct run *run, void *item);
	struct run *run;
	void *item;
};

static void make_call(struct job *job)
{
	struct call *call = JOB_OWNER(job, struct call);

	call->function(call->run, call->item);
	free(call);
}

void in_parallel(struct run *run, void *items, void (*function)(struct run *run, void *item))
{
	struct workers workers = { .run = make_call, .most = THREADS_MAX };

	workers_start(&workers, NULL);
	for (void **item = items; *item; item++) {
		struct call *call = allocate(sizeof(*call), NULL);

		if (call)
			*call = (struct call){ .function = function, .run = run, .item = *item };
		/* The work gets done even if no thread will start. */
		if (!call || workers_submit(&workers, &call->job)) {
			free(call);
			function(run, *item);
		}
	}
	workers_stop(&workers, NEVER);
}
