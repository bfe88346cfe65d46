// SPDX-License-Identifier: BSD-2-Clause
/* The writer sleeps until something changes, and then gathers a second's changes into one write. */
#include "metrics.h"

#include <limits.h>
#include <sys/stat.h>

#include "metrics_file.h"

#define GATHER_MS 1000
/* node_exporter passes over this, and has its own user. */
#define PARTIAL_SUFFIX ".new"
#define FILE_MODE 0644
#define PAGE_BYTES (KIB_PER_PAGE * 1024ULL)

static struct counters counters;
/* With no file it stays set, so that nothing wakes the writer. */
static atomic_bool is_noticed = true;

static atomic_bool shows_sharing;

static struct chaos_host *host;
static struct workers writer;

static struct {
	pthread_mutex_t lock;
	char path[PATH_MAX]; /* or empty */
	bool is_failing;
} file = { .lock = PTHREAD_MUTEX_INITIALIZER };

void metrics_changed(void)
{
	static struct job job;

	if (!atomic_exchange(&is_noticed, true))
		workers_submit_at(&writer, &job, monotonic_ms() + GATHER_MS);
}

bool metrics_changed_if_sharing(void)
{
	bool shows = atomic_exchange(&shows_sharing, false);

	if (shows)
		metrics_changed();
	return shows;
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

static int add_domain(const struct domain_info *info, void *context)
{
	struct memory_figures *memory = context;

	if (info->id && info->cpu_ns) {
		memory->own += info->pages * PAGE_BYTES;
		memory->shared += info->shared_pages * PAGE_BYTES;
		memory->set_aside += info->claimed_pages * PAGE_BYTES;
	}
	return 0;
}

static void survey_memory(struct memory_figures *memory)
{
	*memory = (struct memory_figures){ .templates = templates_survey(host).all * PAGE_BYTES };
	domain_visit(host, add_domain, memory);
	shows_sharing = memory->shared || memory->templates;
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
	survey_memory(&counters.memory);
	count = pools_report(host->pools, pools);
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
	guard(&file.lock);
	if (!strcmp(file.path, path ?: ""))
		return 0;
	if (file.path[0] && !metrics_file_is_taken(file.path))
		unlink(file.path);
	snprintf(file.path, sizeof(file.path), "%s", path ?: "");
	return write_file(error);
}

static void write_again(UNUSED struct job *job)
{
	struct chaos_error error;
	bool was_failing;

	guard(&file.lock);
	was_failing = file.is_failing;
	if (!writer.is_stopping && write_file(&error) && !was_failing)
		service_log("%s", error.message);
}

int metrics_start(struct chaos_host *daemons, struct chaos_error *error)
{
	host = daemons;
	writer = (struct workers){ .run = write_again, .least = 1, .most = 1 };
	return workers_start(&writer, error);
}

void metrics_stop(void)
{
	workers_stop(&writer, NEVER);
	metrics_set_file(NULL, NULL);
}
