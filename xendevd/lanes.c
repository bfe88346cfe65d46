// SPDX-License-Identifier: BSD-2-Clause
#include "lanes.h"

#include <fcntl.h>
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

static void *work(void *context)
{
	struct queue *queue = context, *siblings = queue - queue->lane;

	for (;;) {
		struct job *job = take(queue);
		enum lane lane = hotplug_handle(queue->store, job->sysname, queue->lane);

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

static void offer(const char *sysname, void *context)
{
	enum lane lane = hotplug_first_lane(sysname);
	struct queue *siblings = context;
	struct job *job;

	if (lane == LANES)
		return;
	job = malloc(sizeof(*job));
	if (!job) {
		service_log("%s: out of memory", sysname);
		return;
	}
	snprintf(job->sysname, sizeof(job->sysname), "%s", sysname);
	put(&siblings[lane], job);
}

void lanes_offer(const char *bus, const char *sysname)
{
	for (size_t i = 0; i < COUNT_OF(stores); i++)
		if (!strcmp(bus, stores[i]->bus))
			offer(sysname, queues[i]);
}

void lanes_offer_all(void)
{
	for (size_t i = 0; i < COUNT_OF(stores); i++) {
		char folder[HOTPLUG_PATH_SIZE];

		snprintf(folder, sizeof(folder), "/sys/bus/%s/devices", stores[i]->bus);
		if (folder_visit(AT_FDCWD, folder, offer, queues[i]) && errno != ENOENT)
			service_log("cannot list %s: %m", folder);
	}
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
