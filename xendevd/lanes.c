// SPDX-License-Identifier: BSD-2-Clause
#include "lanes.h"

#include <fcntl.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "base/system.h"
#include "hotplug.h"
#include "service.h"
#include "thread.h"

#define SYSNAME_SIZE 32
#define STOP_WAIT_MS 1000

struct job {
	STAILQ_ENTRY(job) link;
	char sysname[SYSNAME_SIZE];
	bool is_rejoin;
	char bridge[IFNAMSIZ]; /* for a rejoin, or empty for any */
};

struct queue {
	const struct store *store;
	enum lane lane;
	pthread_cond_t filled;
	STAILQ_HEAD(, job) jobs;
};

static const struct store *const stores[] = { &store_noxs, &store_xenstore };
static struct queue queues[COUNT_OF(stores)][LANES];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t idle = PTHREAD_COND_INITIALIZER;
static unsigned int working;
static bool stopping;

static void put(struct queue *queue, struct job *job)
{
	pthread_mutex_lock(&lock);
	STAILQ_INSERT_TAIL(&queue->jobs, job, link);
	pthread_mutex_unlock(&lock);
	pthread_cond_signal(&queue->filled);
}

static struct job *take(struct queue *queue)
{
	struct job *job;

	pthread_mutex_lock(&lock);
	while (stopping || STAILQ_EMPTY(&queue->jobs))
		pthread_cond_wait(&queue->filled, &lock);
	job = STAILQ_FIRST(&queue->jobs);
	STAILQ_REMOVE_HEAD(&queue->jobs, link);
	working++;
	pthread_mutex_unlock(&lock);
	return job;
}

static void finish(void)
{
	pthread_mutex_lock(&lock);
	working--;
	pthread_cond_signal(&idle);
	pthread_mutex_unlock(&lock);
}

static enum lane do_job(const struct queue *queue, const struct job *job)
{
	if (job->is_rejoin)
		return hotplug_rejoin(queue->store, job->sysname, *job->bridge ? job->bridge : NULL,
				      queue->lane);
	return hotplug_handle(queue->store, job->sysname, queue->lane);
}

static void *work(void *context)
{
	struct queue *queue = context, *siblings = queue - queue->lane;

	for (;;) {
		struct job *job = take(queue);
		enum lane lane = do_job(queue, job);

		if (lane == queue->lane)
			free(job);
		else
			put(&siblings[lane], job);
		finish();
	}
	return NULL;
}

int lanes_start(struct chaos_error *error)
{
	for (size_t i = 0; i < COUNT_OF(stores); i++) {
		for (enum lane lane = 0; lane < LANES; lane++) {
			struct queue *queue = &queues[i][lane];
			pthread_t thread;

			queue->store = stores[i];
			queue->lane = lane;
			pthread_cond_init(&queue->filled, NULL);
			STAILQ_INIT(&queue->jobs);
			if (thread_start(&thread, work, queue, error))
				return -1;
		}
	}
	return 0;
}

struct offer {
	struct queue *siblings;
	struct job model;
};

static void offer_device(const char *sysname, void *context)
{
	enum lane lane = hotplug_first_lane(sysname);
	const struct offer *offer = context;
	struct job *job;

	if (lane == LANES || (offer->model.is_rejoin && lane != LANE_LINKS))
		return;
	job = malloc(sizeof(*job));
	if (!job) {
		service_log("%s: out of memory", sysname);
		return;
	}
	*job = offer->model;
	snprintf(job->sysname, sizeof(job->sysname), "%s", sysname);
	put(&offer->siblings[lane], job);
}

void lanes_offer(const char *bus, const char *sysname)
{
	for (size_t i = 0; i < COUNT_OF(stores); i++)
		if (!strcmp(bus, stores[i]->bus))
			offer_device(sysname, &(struct offer){ .siblings = queues[i] });
}

static void offer_each(struct job model)
{
	for (size_t i = 0; i < COUNT_OF(stores); i++) {
		struct offer offer = { queues[i], model };
		char folder[HOTPLUG_PATH_SIZE];

		snprintf(folder, sizeof(folder), "/sys/bus/%s/devices", stores[i]->bus);
		if (folder_visit(AT_FDCWD, folder, offer_device, &offer) && errno != ENOENT)
			service_log("cannot list %s: %m", folder);
	}
}

void lanes_offer_all(void)
{
	offer_each((struct job){ 0 });
	offer_each((struct job){ .is_rejoin = true });
}

void lanes_offer_bridge(const char *bridge)
{
	struct job model = { .is_rejoin = true };

	snprintf(model.bridge, sizeof(model.bridge), "%s", bridge);
	offer_each(model);
}

void lanes_stop(void)
{
	int64_t deadline = monotonic_ms() + STOP_WAIT_MS;

	pthread_mutex_lock(&lock);
	stopping = true;
	while (working && monotonic_ms() < deadline)
		wait_until(&idle, &lock, deadline);
	pthread_mutex_unlock(&lock);
}
