// SPDX-License-Identifier: BSD-2-Clause
#include <pthread.h>

#include "guests.h"

#define THREADS_MAX 64

struct queue {
	struct run *run;
	void (*job)(struct run *run, void *item);
	void **items;
	size_t count;
	_Atomic size_t next;
};

static void *work(void *context)
{
	struct queue *queue = context;

	for (size_t i = queue->next++; i < queue->count; i = queue->next++)
		queue->job(queue->run, queue->items[i]);
	return NULL;
}

void in_parallel(struct run *run, void *items, void (*job)(struct run *run, void *item))
{
	struct queue queue = { .run = run, .job = job, .items = items };
	pthread_t helpers[THREADS_MAX - 1];
	size_t started = 0;

	while (queue.items[queue.count])
		queue.count++;
	/* This thread works too, so the jobs get done even if no other will start. */
	while (started + 1 < queue.count && started + 1 < THREADS_MAX &&
	       !pthread_create(&helpers[started], NULL, work, &queue))
		started++;
	work(&queue);
	while (started)
		pthread_join(helpers[--started], NULL);
}
