// SPDX-License-Identifier: BSD-2-Clause
/* Doing what its config says with a guest that has ended, and announcing one that is ready. */
#include <sys/param.h>

#include "migration/policy.h"
#include "pools.h"
#include "setup.h"

/* Removing a vif is mostly waiting, so several go at once. */
#define REAPERS 8
/* A script may hang, so guests that have one get threads of their own, as they need them. */
#define SCRIPT_REAPERS 256
/* The most threads that wait for bootloaders, which a guest can keep busy. */
#define BOOTERS_MAX 4

/* A guest that ends this soon, or a job that fails, waits twice as long each time. */
#define SHORT_LIFE_MS 10000
#define FIRST_DELAY_MS 250
#define LONGEST_DELAY_MS 60000

#define BUSY_RETRY_MS 200
/* Whoever ran a container has its status, and gets the CPU first to pass that on. */
#define RETIRED_LULL_MS 10

#define ENDED_LOGS_KEPT 1000
#define JOBS_PER_PRUNE 256

struct reaping {
	struct job job;
	struct workers *workers;
	bool may_have_scripts;
	char token[UUID_SIZE];
	int64_t due_ms; /* of the next try, or 0 */
	uint32_t tries; /* failures, and restarts in quick succession */
};

static struct chaosd *chaosd;
static struct workers reapers, script_reapers;
static atomic_long jobs_to_prune;
static atomic_uint booters;

static void submit(struct reaping *reaping)
{
	if (workers_submit_at(reaping->workers, &reaping->job, reaping->due_ms))
		free(reaping);
}

void reaper_submit(const char *token, enum chaos_store store)
{
	struct reaping *reaping = allocate(sizeof(*reaping), NULL);

	if (!reaping) {
		service_log("cannot reap guest %s: out of memory", token);
		return;
	}
	strncpy(reaping->token, token, UUID_SIZE - 1);
	reaping->workers = &reapers;
	reaping->may_have_scripts = store != CHAOS_STORE_NOXS;
	submit(reaping);
}

static int is_stopping(UNUSED void *context, UNUSED uint64_t done, UNUSED uint64_t total)
{
	return reapers.is_stopping;
}

static int restart(struct chaosd *daemon, struct record *record, uint32_t restarts,
		   chaos_progress *progress, struct chaos_error *error)
{
	cleanup_start struct start start = { daemon->host, .opener = &setup_opener,
					     .restarts = restarts, .progress = progress };
	int failed = restart_guest(&start, record, setup_admit_size, error);

	config_free(start.config);
	if (failed)
		return -1;
	guests_adopt_id(daemon, start.guest.kept_domid);
	guests_watch(daemon, &start.guest);
	return 0;
}

/* Returns 1 if it must wait for its turn. */
static int restart_in_turn(struct chaosd *daemon, struct record *record, uint32_t restarts,
			   struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = record_next_config(record, NULL);
	int result = 1;

	/* It has come from another host, or has been updated. */
	if (config && config->image && !(config->baked && container_base_exists(config->baked)) &&
	    ((record->facts.is_from_peer && setup_admit_size(config, error)) ||
	     container_provide(daemon->host, config, is_stopping, NULL, error)))
		return -1;
	if (!config || !config->bootloader)
		return restart(daemon, record, restarts, NULL, error);
	if (booters++ < BOOTERS_MAX)
		result = restart(daemon, record, restarts, is_stopping, error);
	booters--;
	return result;
}

/* Count one more try, and return whether it has to wait. */
static bool put_off(struct reaping *reaping)
{
	int64_t delay = 0;

	reaping->tries++;
	for (uint32_t i = 1; i < reaping->tries && delay < LONGEST_DELAY_MS; i++)
		delay = delay ? 2 * delay : FIRST_DELAY_MS;
	reaping->due_ms = monotonic_ms() + (delay < LONGEST_DELAY_MS ? delay : LONGEST_DELAY_MS);
	return delay > 0;
}

/* These two return whether the job is done. */
static bool reap_locked(struct chaosd *daemon, struct reaping *reaping, struct record *record)
{
	const struct record_facts *facts = &record->facts;
	struct chaos_error error;
	enum reaped outcome;
	int result;

	if ((facts->noted & NOTED_RETIRED) && !reaping->due_ms) {
		reaping->due_ms = monotonic_ms() + RETIRED_LULL_MS;
		return false;
	}
	outcome = reap_if_due(daemon->host, record, &error);
	if (outcome == REAP_STAYS && exit_deadline_ms(facts)) {
		reaping->due_ms = MAX(exit_deadline_ms(facts), monotonic_ms() + BUSY_RETRY_MS);
		return false;
	}
	if (outcome == REAP_STAYS || outcome == REAP_GONE)
		return true;
	if (outcome == REAP_RESTART) {
		if (!reaping->tries && facts->ended_ms - facts->started_ms < SHORT_LIFE_MS) {
			reaping->tries = facts->restarts;
			if (put_off(reaping))
				return false;
		}
		result = restart_in_turn(daemon, record, reaping->tries, &error);
		/* The second is a guest that was destroyed while its bootloader ran. */
		if (!result || (result < 0 && error.code == CHAOS_ERROR_ENDED))
			return true;
		if (result > 0) {
			reaping->due_ms = monotonic_ms() + BUSY_RETRY_MS;
			return false;
		}
		error_prefix(&error, "cannot restart the guest yet");
	}
	service_log("%s: %s", facts->name, error.message);
	put_off(reaping);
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

static bool reap(struct chaosd *daemon, struct reaping *reaping)
{
	struct record record;
	bool done;

	if (!lock_record(&record, daemon->host->run, reaping->token)) {
		done = reap_locked(daemon, reaping, &record);
		record_close(&record);
		return done;
	}
	if (errno == ENOENT)
		return true;
	if (errno == EWOULDBLOCK) {
		reaping->due_ms = monotonic_ms() + BUSY_RETRY_MS;
	} else {
		service_log("cannot read the record of %s yet: %m", reaping->token);
		put_off(reaping);
	}
	return false;
}

static bool is_retry_of(struct job *job, void *token)
{
	return job->due_ms && !strcmp(JOB_OWNER(job, struct reaping)->token, token);
}

/* The end of an old domain is news too, and must not start a second series of tries. */
static void put_back(struct reaping *reaping)
{
	struct job *other = workers_take(reaping->workers, is_retry_of, reaping->token);

	/* One that waits for the guest's time limit is no try. */
	if (other && !JOB_OWNER(other, struct reaping)->tries) {
		free(JOB_OWNER(other, struct reaping));
	} else if (other) {
		free(reaping);
		reaping = JOB_OWNER(other, struct reaping);
	}
	submit(reaping);
}

/* Before the record's lock is waited for, as a script may be what holds it. */
static bool hand_on(struct reaping *reaping)
{
	cleanup_record struct record record = RECORD_CLOSED;

	if (!reaping->may_have_scripts)
		return false;
	reaping->may_have_scripts = false;
	if (record_open(&record, chaosd->host->run, FOLDER_DOMAINS, reaping->token, RECORD_PEEK) ||
	    !record.facts.has_scripts)
		return false;
	reaping->workers = &script_reapers;
	if (!workers_submit(&script_reapers, &reaping->job))
		return true;
	reaping->workers = &reapers;
	return false;
}

/* The next chaosd finds what a stop leaves undone. */
static void work(struct job *job)
{
	struct reaping *reaping = JOB_OWNER(job, struct reaping);

	if (hand_on(reaping))
		return;
	if (reapers.is_stopping || reap(chaosd, reaping))
		free(reaping);
	else
		put_back(reaping);
	/* A prune looks at the log of every guest, so the more there are, the rarer it is. */
	if (!reapers.is_stopping && jobs_to_prune-- == 0)
		jobs_to_prune = JOBS_PER_PRUNE + logfile_prune(chaosd->host, ENDED_LOGS_KEPT);
}

int reaper_start(struct chaosd *daemon, struct chaos_error *error)
{
	chaosd = daemon;
	reapers = (struct workers){ .run = work, .least = REAPERS, .most = REAPERS };
	script_reapers = (struct workers){ .run = work, .most = SCRIPT_REAPERS };
	return workers_start(&script_reapers, error) ?: workers_start(&reapers, error);
}

void reaper_stop(void)
{
	workers_stop(&reapers, NEVER);
	workers_stop(&script_reapers, NEVER);
}
