// SPDX-License-Identifier: BSD-2-Clause
#include "workers.h"

#include <sys/param.h>

#include "base/cleanup.h"

/* The static functions need the lock. */

static struct job *dequeue(struct workers *workers, struct job *job)
{
	TAILQ_REMOVE(&workers->queue, job, link);
	job->is_queued = false;
	return job;
}

/* NULL when this thread should end. */
static struct job *await_job(struct workers *workers)
{
	while (!TAILQ_EMPTY(&workers->queue) ||
	       (!workers->is_stopping && workers->threads <= workers->least)) {
		int64_t soonest_ms = NEVER;
		struct job *job;

		TAILQ_FOREACH(job, &workers->queue, link) {
			if (!job->due_ms || workers->is_stopping || job->due_ms <= monotonic_ms())
				return dequeue(workers, job);
			soonest_ms = MIN(soonest_ms, job->due_ms);
		}
		wait_until(&workers->changed, &workers->lock, soonest_ms);
	}
	return NULL;
}

/* Each thread joins the one that ended before it, and workers_stop() joins the last. */
static void *work(void *context)
{
	struct workers *workers = context;
	pthread_t earlier;
	struct job *job;

	pthread_mutex_lock(&workers->lock);
	while ((job = await_job(workers))) {
		/* This thread may have been the one that kept time for the other jobs. */
		if (!TAILQ_EMPTY(&workers->queue))
			pthread_cond_signal(&workers->changed);
		pthread_mutex_unlock(&workers->lock);
		workers->run(job);
		pthread_mutex_lock(&workers->lock);
		workers->jobs--;
	}
	earlier = workers->last_ended;
	workers->last_ended = pthread_self();
	workers->threads--;
	pthread_cond_signal(&workers->ended);
	pthread_mutex_unlock(&workers->lock);
	if (earlier)
		pthread_join(earlier, NULL);
	return NULL;
}

static int add_thread(struct workers *workers)
{
	pthread_attr_t attributes;
	pthread_t thread;
	int failure;

	pthread_attr_init(&attributes);
	if (workers->stack_size)
		pthread_attr_setstacksize(&attributes, workers->stack_size);
	failure = pthread_create(&thread, &attributes, work, workers);
	pthread_attr_destroy(&attributes);
	workers->threads += !failure;
	errno = failure;
	return failure ? -1 : 0;
}

static int enqueue(struct workers *workers, struct job *job, int64_t due_ms)
{
	if (workers->is_stopping) {
		errno = ECANCELED;
		return -1;
	}
	if (job->is_queued) {
		job->due_ms = MIN(job->due_ms, due_ms);
		return 0;
	}
	if (workers->threads <= workers->jobs && workers->threads < workers->most &&
	    add_thread(workers))
		return -1;
	*job = (struct job){ .due_ms = due_ms, .is_queued = true };
	TAILQ_INSERT_TAIL(&workers->queue, job, link);
	workers->jobs++;
	return 0;
}

int workers_start(struct workers *workers, struct chaos_error *error)
{
	pthread_mutex_init(&workers->lock, NULL);
	pthread_cond_init(&workers->changed, NULL);
	pthread_cond_init(&workers->ended, NULL);
	TAILQ_INIT(&workers->queue);

	guard(&workers->lock);
	while (workers->threads < workers->least)
		if (add_thread(workers))
			return error_errno(error, "cannot start a thread");
	return 0;
}

/* It signals without the lock, which the thread that wakes would otherwise wait for. */
int workers_submit_at(struct workers *workers, struct job *job, int64_t due_ms)
{
	int result;

	pthread_mutex_lock(&workers->lock);
	result = enqueue(workers, job, due_ms);
	pthread_mutex_unlock(&workers->lock);
	if (!result)
		pthread_cond_signal(&workers->changed);
	return result;
}

struct job *workers_take(struct workers *workers, bool (*matches)(struct job *job, void *context),
			 void *context)
{
	struct job *job;

	guard(&workers->lock);
	TAILQ_FOREACH(job, &workers->queue, link) {
		if (matches(job, context)) {
			workers->jobs--;
			return dequeue(workers, job);
		}
	}
	return NULL;
}

void workers_stop(struct workers *workers, int64_t deadline_ms)
{
	guard(&workers->lock);
	workers->is_stopping = true;
	pthread_cond_broadcast(&workers->changed);
	while (workers->threads && monotonic_ms() < deadline_ms)
		wait_until(&workers->ended, &workers->lock, deadline_ms);
	if (workers->last_ended)
		pthread_join(workers->last_ended, NULL);
	workers->last_ended = 0;
}
