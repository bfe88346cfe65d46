// SPDX-License-Identifier: BSD-2-Clause
/* The writer sleeps until something changes, and then gathers a second's changes into one write. */
#include "metrics.h"

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"
#include "metrics_file.h"
#include "metrics_text.h"
#include "service.h"
#include "thread.h"

#define GATHER_MS 1000
/* node_exporter passes over this, and has its own user. */
#define PARTIAL_SUFFIX ".new"
#define FILE_MODE 0644

static struct counters counters;
/* With no file it stays set, so that nothing wakes the writer. */
static atomic_bool is_noticed = true;

static struct {
	struct pools *pools;
	pthread_t thread;
	pthread_mutex_t lock; /* these two. It is taken last, and never held for long */
	int64_t due_ms;
	bool stopping;
	pthread_cond_t changed;
} writer = { .lock = PTHREAD_MUTEX_INITIALIZER,
	     .due_ms = NEVER,
	     .changed = PTHREAD_COND_INITIALIZER };

static struct {
	pthread_mutex_t lock;
	char path[PATH_MAX]; /* or empty */
	bool is_failing;
} file = { .lock = PTHREAD_MUTEX_INITIALIZER };

void metrics_changed(void)
{
	if (atomic_exchange(&is_noticed, true))
		return;
	pthread_mutex_lock(&writer.lock);
	writer.due_ms = monotonic_ms() + GATHER_MS;
	pthread_cond_signal(&writer.changed);
	pthread_mutex_unlock(&writer.lock);
}

void metrics_count_guest(enum chaos_store store, int change)
{
	if (store < COUNT_OF(counters.guests))
		counters.guests[store] += change;
	metrics_changed();
}

void metrics_count_take(bool is_hit)
{
	++*(is_hit ? &counters.hits : &counters.misses);
}

void metrics_count_create(const struct record_facts *guest, int64_t took_ns)
{
	if (guest)
		latencies_add(&counters.creates[guest->shell], took_ns);
	else
		counters.failures++;
	metrics_changed();
}

/* It closes the descriptor. */
static int print_to(int fd)
{
	struct pool_report pools[POOLS_MAX];
	FILE *out = fchmod(fd, FILE_MODE) ? NULL : fdopen(fd, "w");
	size_t count;
	bool failed;

	if (!out) {
		close_fd(&fd);
		return -1;
	}
	count = pools_report(writer.pools, pools);
	failed = metrics_print(out, &counters, pools, count) || ferror(out);
	while (count)
		free(pools[--count].config);
	return fclose(out) || failed ? -1 : 0;
}

/* Needs the file's lock. Another user may own the folder, so no link in it is followed. */
static int write_file(struct chaos_error *error)
{
	char partial[PATH_MAX + sizeof(PARTIAL_SUFFIX)];
	int fd;

	if (!file.path[0])
		return 0;
	is_noticed = false;
	snprintf(partial, sizeof(partial), "%s" PARTIAL_SUFFIX, file.path);
	file.is_failing = metrics_file_is_taken(file.path) || metrics_file_is_taken(partial);
	if (file.is_failing)
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "cannot write \"%.400s\" (metrics_file): " METRICS_FILE_TAKEN,
				 metrics_file_is_taken(partial) ? partial : file.path);
	unlink(partial);
	fd = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
	file.is_failing = fd < 0 || print_to(fd) || rename(partial, file.path);
	if (!file.is_failing)
		return 0;
	error_errno(error, "cannot write \"%.400s\" (metrics_file)", file.path);
	unlink(partial);
	return -1;
}

int metrics_set_file(const char *path, struct chaos_error *error)
{
	int result = 0;

	pthread_mutex_lock(&file.lock);
	if (strcmp(file.path, path ? path : "") != 0) {
		if (file.path[0] && !metrics_file_is_taken(file.path))
			unlink(file.path);
		snprintf(file.path, sizeof(file.path), "%s", path ? path : "");
		result = write_file(error);
	}
	pthread_mutex_unlock(&file.lock);
	return result;
}

/* Returns false when it is time to stop. */
static bool await_turn(void)
{
	bool stopping;

	pthread_mutex_lock(&writer.lock);
	while (!writer.stopping && monotonic_ms() < writer.due_ms)
		wait_until(&writer.changed, &writer.lock, writer.due_ms);
	writer.due_ms = NEVER;
	stopping = writer.stopping;
	pthread_mutex_unlock(&writer.lock);
	return !stopping;
}

static void *run(void *context)
{
	struct chaos_error error;

	while (await_turn()) {
		bool was_failing;

		pthread_mutex_lock(&file.lock);
		was_failing = file.is_failing;
		if (write_file(&error) && !was_failing)
			service_log("%s", error.message);
		pthread_mutex_unlock(&file.lock);
	}
	return context;
}

int metrics_start(struct pools *pools, struct chaos_error *error)
{
	writer.pools = pools;
	return thread_start(&writer.thread, run, NULL, error);
}

void metrics_stop(void)
{
	pthread_mutex_lock(&writer.lock);
	writer.stopping = true;
	pthread_cond_signal(&writer.changed);
	pthread_mutex_unlock(&writer.lock);
	pthread_join(writer.thread, NULL);
	metrics_set_file(NULL, NULL);
}
