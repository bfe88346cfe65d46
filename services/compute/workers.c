// SPDX-License-Identifier: BSD-2-Clause
#include "workers.h"

#include <microhttpd.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* How often a running job looks for a reason to give up. */
#define CHECK_MS 100
#define TRIAL_MS 30000

struct refusal {
	unsigned int status;
	const char *message;
};

static const struct refusal stopping = { MHD_HTTP_SERVICE_UNAVAILABLE, "the service is stopping" };
static const struct refusal full = { MHD_HTTP_SERVICE_UNAVAILABLE, "the queue is full" };
static const struct refusal hung_up = { MHD_HTTP_BAD_REQUEST,
					"the client closed its side of the connection" };

struct worker {
	struct workers *workers;
	pthread_t thread;
};

struct workers {
	const struct instance *instance;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	TAILQ_HEAD(, job) queue;
	atomic_uint unanswered; /* waiting or running. It rises only under the lock */
	atomic_bool stopping;
	uint32_t count;
	struct worker all[];
};

static void answer(struct workers *workers, struct job *job, unsigned int status, char *json)
{
	workers->unanswered--;
	job->answer(job, status, json);
}

static void refuse(struct workers *workers, struct job *job, const struct refusal *refusal)
{
	answer(workers, job, refusal->status, error_json(refusal->message));
}

static const struct refusal *reason_to_drop(struct workers *workers, const struct job *job)
{
	struct pollfd client = { .fd = job->client, .events = POLLRDHUP };

	if (workers->stopping)
		return &stopping;
	return poll(&client, 1, 0) > 0 ? &hung_up : NULL;
}

static void serve(struct workers *workers, uint32_t slot, struct job *job)
{
	const struct refusal *refusal = reason_to_drop(workers, job);
	struct outcome outcome = { 0 };
	struct chaos_error error;
	struct vm vm = { 0 };
	int state = refusal ? 0 : vm_start(&vm, workers->instance, slot, &job->task, &error);

	while (!state && !refusal) {
		state = vm_wait(&vm, CHECK_MS, &error);
		refusal = state ? NULL : reason_to_drop(workers, job);
	}
	if (state > 0)
		state = vm_collect(&vm, &outcome, &error);
	/* A VM that has ended can go after the answer. */
	if (!vm.has_ended)
		vm_destroy(&vm);
	if (refusal) {
		refuse(workers, job, refusal);
	} else if (state) {
		report("%s", error.message);
		answer(workers, job,
		       error.code == CHAOS_ERROR_NO_MEMORY ? MHD_HTTP_SERVICE_UNAVAILABLE :
							     MHD_HTTP_INTERNAL_SERVER_ERROR,
		       error_json(error.message));
	} else {
		answer(workers, job, MHD_HTTP_OK, outcome_json(&outcome));
	}
	free(outcome.output);
	vm_destroy(&vm);
}

/* NULL when it is time to stop. */
static struct job *next_job(struct workers *workers)
{
	struct job *job;

	pthread_mutex_lock(&workers->lock);
	while (!(job = TAILQ_FIRST(&workers->queue)) && !workers->stopping)
		pthread_cond_wait(&workers->changed, &workers->lock);
	if (job)
		TAILQ_REMOVE(&workers->queue, job, link);
	pthread_mutex_unlock(&workers->lock);
	return job;
}

static void *work(void *context)
{
	struct worker *worker = context;
	struct job *job;

	while ((job = next_job(worker->workers)))
		serve(worker->workers, worker - worker->workers->all, job);
	return NULL;
}

/* Needs the lock. */
static void drop_abandoned(struct workers *workers)
{
	for (struct job *job = TAILQ_FIRST(&workers->queue), *next; job; job = next) {
		const struct refusal *refusal = reason_to_drop(workers, job);

		next = TAILQ_NEXT(job, link);
		if (refusal) {
			TAILQ_REMOVE(&workers->queue, job, link);
			refuse(workers, job, refusal);
		}
	}
}

void workers_submit(struct workers *workers, struct job *job)
{
	const struct options *options = workers->instance->options;
	uint32_t most = options->vms + options->queue;
	const struct refusal *refusal = NULL;

	pthread_mutex_lock(&workers->lock);
	if (workers->unanswered >= most)
		drop_abandoned(workers);
	if (++workers->unanswered > most)
		refusal = &full;
	if (workers->stopping)
		refusal = &stopping;
	if (refusal)
		refuse(workers, job, refusal);
	else
		TAILQ_INSERT_TAIL(&workers->queue, job, link);
	pthread_mutex_unlock(&workers->lock);
	pthread_cond_signal(&workers->changed);
}

static int try_image(const struct instance *instance)
{
	const struct task task = { "pass", strlen("pass"), TRIAL_MS, 0 };
	struct outcome outcome = { 0 };
	struct chaos_error error;
	struct vm vm = { 0 };
	int state = vm_start(&vm, instance, 0, &task, &error);

	while (!state)
		state = vm_wait(&vm, TRIAL_MS, &error);
	if (state > 0)
		state = vm_collect(&vm, &outcome, &error);
	vm_destroy(&vm);
	free(outcome.output);
	if (state)
		return report("%s", error.message);
	if (outcome.exit_status)
		return report(
			"\"%s\" did not run a trial program: is it this release's minipython?",
			instance->options->image);
	return 0;
}

struct workers *workers_start(const struct instance *instance)
{
	uint32_t wanted = instance->options->vms;
	struct workers *workers;

	if (try_image(instance))
		return NULL;
	workers = calloc(1, sizeof(*workers) + wanted * sizeof(struct worker));
	if (!workers) {
		report("out of memory");
		return NULL;
	}
	workers->instance = instance;
	pthread_mutex_init(&workers->lock, NULL);
	pthread_cond_init(&workers->changed, NULL);
	TAILQ_INIT(&workers->queue);
	for (; workers->count < wanted; workers->count++) {
		struct worker *worker = &workers->all[workers->count];
		int failure;

		worker->workers = workers;
		failure = pthread_create(&worker->thread, NULL, work, worker);
		if (failure) {
			report("cannot start a thread for each VM: %s", strerror(failure));
			workers_stop(workers);
			workers_free(workers);
			return NULL;
		}
	}
	return workers;
}

void workers_stop(struct workers *workers)
{
	pthread_mutex_lock(&workers->lock);
	workers->stopping = true;
	pthread_cond_broadcast(&workers->changed);
	pthread_mutex_unlock(&workers->lock);
	while (workers->count)
		pthread_join(workers->all[--workers->count].thread, NULL);
}

void workers_free(struct workers *workers)
{
	pthread_cond_destroy(&workers->changed);
	pthread_mutex_destroy(&workers->lock);
	free(workers);
}
