// SPDX-License-Identifier: BSD-2-Clause
/* Doing what its config says with a guest that has ended, and announcing one that is ready. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "chaosd.h"
#include "migration/policy.h"
#include "pools.h"
#include "service.h"
#include "setup.h"
#include "thread.h"

/* Removing a vif is mostly waiting, so several go at once. */
#define REAPERS 8

/* A guest that ends this soon, or a job that fails, waits twice as long each time. */
#define SHORT_LIFE_MS 10000
#define FIRST_DELAY_MS 250
#define LONGEST_DELAY_MS 60000

#define BUSY_RETRY_MS 200

#define ENDED_LOGS_KEPT 1000
#define JOBS_PER_PRUNE 256

struct job {
	TAILQ_ENTRY(job) link;
	char token[UUID_SIZE];
	int64_t due_ms;
	uint32_t tries; /* failures, and restarts in quick succession */
};

struct reaper {
	struct chaosd *daemon;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	TAILQ_HEAD(, job) jobs;
	bool stopping;
	atomic_long jobs_to_prune;
	pthread_t threads[REAPERS];
};

static void enqueue(struct reaper *reaper, struct job *job)
{
	pthread_mutex_lock(&reaper->lock);
	TAILQ_INSERT_TAIL(&reaper->jobs, job, link);
	pthread_cond_signal(&reaper->changed);
	pthread_mutex_unlock(&reaper->lock);
}

void reaper_submit(struct reaper *reaper, const char *token)
{
	struct job *job = calloc(1, sizeof(*job));

	if (!job) {
		service_log("cannot reap guest %s: out of memory", token);
		return;
	}
	strncpy(job->token, token, UUID_SIZE - 1);
	enqueue(reaper, job);
}

/* Returns NULL when it is time to stop. The next chaosd finds what is left. */
static struct job *next_job(struct reaper *reaper)
{
	struct job *job = NULL;

	pthread_mutex_lock(&reaper->lock);
	while (!job && !reaper->stopping) {
		int64_t now = monotonic_ms(), soonest = NEVER;

		TAILQ_FOREACH(job, &reaper->jobs, link) {
			if (job->due_ms <= now)
				break;
			if (job->due_ms < soonest)
				soonest = job->due_ms;
		}
		if (job)
			TAILQ_REMOVE(&reaper->jobs, job, link);
		else
			wait_until(&reaper->changed, &reaper->lock, soonest);
	}
	/* This thread may have been the one that kept time for the rest. */
	if (!TAILQ_EMPTY(&reaper->jobs))
		pthread_cond_signal(&reaper->changed);
	pthread_mutex_unlock(&reaper->lock);
	return job;
}

static int restart(struct chaosd *daemon, struct record *record, uint32_t restarts,
		   struct chaos_error *error)
{
	cleanup_start struct start start = { daemon->host, .opener = &setup_opener,
					     .restarts = restarts };
	int failed = restart_guest(&start, record, setup_admit_size, error);

	config_free(start.config);
	if (failed)
		return -1;
	guests_adopt_id(daemon, start.guest.kept_domid);
	guests_watch(daemon, &start.guest);
	return 0;
}

/* Count one more try, and return whether it has to wait. */
static bool put_off(struct job *job)
{
	int64_t delay = 0;

	job->tries++;
	for (uint32_t i = 1; i < job->tries && delay < LONGEST_DELAY_MS; i++)
		delay = delay ? 2 * delay : FIRST_DELAY_MS;
	job->due_ms = monotonic_ms() + (delay < LONGEST_DELAY_MS ? delay : LONGEST_DELAY_MS);
	return delay > 0;
}

/* These two return whether the job is done. */
static bool reap_locked(struct chaosd *daemon, struct job *job, struct record *record)
{
	const struct record_facts *facts = &record->facts;
	struct chaos_error error;
	enum reaped outcome = reap_if_due(daemon->host, record, &error);

	if (outcome == REAP_STAYS || outcome == REAP_GONE)
		return true;
	if (outcome == REAP_RESTART) {
		if (!job->tries && facts->ended_ms - facts->started_ms < SHORT_LIFE_MS) {
			job->tries = facts->restarts;
			if (put_off(job))
				return false;
		}
		if (!restart(daemon, record, job->tries, &error))
			return true;
		error_prefix(&error, "cannot restart the guest yet");
	}
	service_log("%s: %s", facts->name, error.message);
	put_off(job);
	return false;
}

/* A save or a migration holds its lease for as long as it takes, and must not hold a thread too. */
static int lock_record(struct record *record, int run, const char *token)
{
	if (record_open(record, run, FOLDER_DOMAINS, token, RECORD_SEIZE))
		return -1;
	if (!lease_is_held(record))
		return 0;
	record_close(record);
	errno = EWOULDBLOCK;
	return -1;
}

static bool reap(struct chaosd *daemon, struct job *job)
{
	struct record record;
	bool done;

	if (lock_record(&record, daemon->host->run, job->token)) {
		if (errno == ENOENT)
			return true;
		if (errno == EWOULDBLOCK) {
			job->due_ms = monotonic_ms() + BUSY_RETRY_MS;
			return false;
		}
		service_log("cannot read the record of %s yet: %m", job->token);
		put_off(job);
		return false;
	}
	done = reap_locked(daemon, job, &record);
	record_close(&record);
	return done;
}

/* The end of an old domain is news too, and must not start a second series of tries. */
static void put_back(struct reaper *reaper, struct job *job)
{
	struct job *other;

	pthread_mutex_lock(&reaper->lock);
	TAILQ_FOREACH(other, &reaper->jobs, link) {
		if (other->due_ms && !strcmp(other->token, job->token))
			break;
	}
	pthread_mutex_unlock(&reaper->lock);
	if (other)
		free(job);
	else
		enqueue(reaper, job);
}

static void *work(void *context)
{
	struct reaper *reaper = context;
	struct chaos_host *host = reaper->daemon->host;
	struct job *job;

	while ((job = next_job(reaper))) {
		if (reap(reaper->daemon, job))
			free(job);
		else
			put_back(reaper, job);
		/* A prune looks at the log of every guest, so the more there are, the rarer it is.
		 */
		if (reaper->jobs_to_prune-- == 0)
			reaper->jobs_to_prune =
				JOBS_PER_PRUNE + logfile_prune(host, ENDED_LOGS_KEPT);
	}
	return NULL;
}

int reaper_start(struct chaosd *daemon, struct chaos_error *error)
{
	struct reaper *reaper = calloc(1, sizeof(*reaper));

	if (!reaper)
		return error_no_memory(error);
	daemon->reaper = reaper;
	reaper->daemon = daemon;
	pthread_mutex_init(&reaper->lock, NULL);
	pthread_cond_init(&reaper->changed, NULL);
	TAILQ_INIT(&reaper->jobs);
	for (int i = 0; i < REAPERS; i++)
		if (thread_start(&reaper->threads[i], work, reaper, error))
			return -1;
	return 0;
}

void reaper_stop(struct reaper *reaper)
{
	pthread_mutex_lock(&reaper->lock);
	reaper->stopping = true;
	pthread_cond_broadcast(&reaper->changed);
	pthread_mutex_unlock(&reaper->lock);
	for (int i = 0; i < REAPERS; i++)
		pthread_join(reaper->threads[i], NULL);

	for (struct job *job = TAILQ_FIRST(&reaper->jobs), *next; job; job = next) {
		next = TAILQ_NEXT(job, link);
		free(job);
	}
	free(reaper);
}
