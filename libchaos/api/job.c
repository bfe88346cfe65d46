// SPDX-License-Identifier: BSD-2-Clause
/* Long calls, each on a thread of its own. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "api/guest.h"
#include "api/pool.h"
#include "base/cleanup.h"
#include "base/error.h"
#include "base/host.h"
#include "base/system.h"

struct chaos_job {
	/* The call's arguments. Those that it has no use for are zero. */
	int (*call)(struct chaos_job *job, struct chaos_error *error);
	struct chaos_host *host;
	struct chaos_guest guest;
	struct chaos_config *config;
	char *name, *path, **overrides;
	unsigned int flags;
	int number, timeout_ms;

	int directory; /* the caller's current one */
	int done; /* an eventfd */
	pthread_t thread;
	bool is_joined;
	atomic_bool is_cancelled;
	_Atomic uint64_t bytes_done, bytes_total;
	int result;
	struct chaos_guest *started;
	struct chaos_error error;
};

static int report(void *context, uint64_t done, uint64_t total)
{
	struct chaos_job *job = context;

	if (total) {
		job->bytes_total = total;
		job->bytes_done = done;
	}
	return job->is_cancelled;
}

static void *run(void *context)
{
	struct chaos_job *job = context;

	if (unshare(CLONE_FS) || fchdir(job->directory))
		job->result = error_errno(&job->error, "cannot keep to the current folder");
	else
		job->result = job->call(job, &job->error);
	eventfd_write(job->done, 1);
	return NULL;
}

static bool copy_text(char **copy, const char *text)
{
	*copy = text ? strdup(text) : NULL;
	return *copy || !text;
}

static bool copy_arguments(struct chaos_job *job, const struct chaos_job *call)
{
	size_t count = 0;

	while (call->overrides && call->overrides[count])
		count++;
	job->overrides = allocate((count + 1) * sizeof(char *), NULL);
	for (size_t i = 0; i < count; i++)
		if (!job->overrides || !copy_text(&job->overrides[i], call->overrides[i]))
			return false;
	job->config = call->config ? config_copy(call->config, NULL) : NULL;
	return (job->config || !call->config) && copy_text(&job->name, call->name) &&
	       copy_text(&job->path, call->path);
}

/* `call` borrows its arguments. */
static struct chaos_job *begin(const struct chaos_job *call, struct chaos_error *error)
{
	struct chaos_job *job = allocate(sizeof(*job), error);

	if (!job)
		return NULL;
	*job = (struct chaos_job){ call->call,
				   call->host,
				   call->guest,
				   .flags = call->flags,
				   .number = call->number,
				   .timeout_ms = call->timeout_ms,
				   .is_joined = true };
	job->directory = open(".", O_PATH | O_CLOEXEC);
	job->done = eventfd(0, EFD_CLOEXEC);
	if (job->directory >= 0 && job->done >= 0 && copy_arguments(job, call) &&
	    !thread_start_quiet(&job->thread, run, job)) {
		job->is_joined = false;
		return job;
	}
	error_errno(error, "cannot start a job");
	chaos_job_free(job);
	return NULL;
}

#define BEGIN(...) begin(&(struct chaos_job){ __VA_ARGS__ }, error)

static int create(struct chaos_job *job, struct chaos_error *error)
{
	job->started = guest_create(job->host, job->config, job->flags, report, job, error);
	return job->started ? 0 : -1;
}

struct chaos_job *chaos_job_create(struct chaos_host *host, const struct chaos_config *config,
				   unsigned int flags, struct chaos_error *error)
{
	return BEGIN(create, host, .config = (struct chaos_config *)config, .flags = flags);
}

static int restore(struct chaos_job *job, struct chaos_error *error)
{
	job->started = guest_restore(job->host, job->path, (const char *const *)job->overrides,
				     job->flags, report, job, error);
	return job->started ? 0 : -1;
}

struct chaos_job *chaos_job_restore(struct chaos_host *host, const char *path,
				    const char *const *overrides, unsigned int flags,
				    struct chaos_error *error)
{
	return BEGIN(restore, host, .path = (char *)path, .overrides = (char **)overrides,
		     .flags = flags);
}

static int save(struct chaos_job *job, struct chaos_error *error)
{
	return chaos_guest_save(&job->guest, job->path, job->flags, job->timeout_ms, report, job,
				error);
}

struct chaos_job *chaos_job_save(const struct chaos_guest *guest, const char *path,
				 unsigned int flags, int timeout_ms, struct chaos_error *error)
{
	return BEGIN(save, .guest = *guest, .path = (char *)path, .flags = flags,
		     .timeout_ms = timeout_ms);
}

static int migrate(struct chaos_job *job, struct chaos_error *error)
{
	return chaos_guest_migrate(&job->guest, job->name, job->number, job->flags, job->timeout_ms,
				   report, job, error);
}

struct chaos_job *chaos_job_migrate(const struct chaos_guest *guest, const char *destination,
				    int link, unsigned int flags, int timeout_ms,
				    struct chaos_error *error)
{
	return BEGIN(migrate, .guest = *guest, .name = (char *)destination, .number = link,
		     .flags = flags, .timeout_ms = timeout_ms);
}

static int wait_ready(struct chaos_job *job, struct chaos_error *error)
{
	return guest_wait_ready(&job->guest, job->timeout_ms, report, job, error);
}

struct chaos_job *chaos_job_wait_ready(const struct chaos_guest *guest, int timeout_ms,
				       struct chaos_error *error)
{
	return BEGIN(wait_ready, .guest = *guest, .timeout_ms = timeout_ms);
}

static int wait_ended(struct chaos_job *job, struct chaos_error *error)
{
	return guest_wait_ended(&job->guest, job->timeout_ms, report, job, error);
}

struct chaos_job *chaos_job_wait_ended(const struct chaos_guest *guest, int timeout_ms,
				       struct chaos_error *error)
{
	return BEGIN(wait_ended, .guest = *guest, .timeout_ms = timeout_ms);
}

static int bake(struct chaos_job *job, struct chaos_error *error)
{
	return chaos_baked_create(job->host, job->config, job->name, job->timeout_ms, report, job,
				  error);
}

struct chaos_job *chaos_job_bake(struct chaos_host *host, const struct chaos_config *config,
				 const char *name, int timeout_ms, struct chaos_error *error)
{
	return BEGIN(bake, host, .config = (struct chaos_config *)config, .name = (char *)name,
		     .timeout_ms = timeout_ms);
}

static int export(struct chaos_job *job, struct chaos_error *error)
{
	return chaos_baked_export(job->host, job->name, job->path, job->number, report, job, error);
}

struct chaos_job *chaos_job_export(struct chaos_host *host, const char *name, const char *path,
				   int fd, struct chaos_error *error)
{
	return BEGIN(export, host, .name = (char *)name, .path = (char *)path, .number = fd);
}

static int import(struct chaos_job *job, struct chaos_error *error)
{
	return chaos_baked_import(job->host, job->name, job->path, job->number, report, job, error);
}

struct chaos_job *chaos_job_import(struct chaos_host *host, const char *name, const char *path,
				   int fd, struct chaos_error *error)
{
	return BEGIN(import, host, .name = (char *)name, .path = (char *)path, .number = fd);
}

static int add_pool(struct chaos_job *job, struct chaos_error *error)
{
	return pool_add(job->host, job->config, job->number, report, job, error);
}

struct chaos_job *chaos_job_pool_add(struct chaos_host *host, const struct chaos_config *config,
				     uint32_t count, struct chaos_error *error)
{
	return BEGIN(add_pool, host, .config = (struct chaos_config *)config, .number = count);
}

int chaos_job_fd(const struct chaos_job *job)
{
	return job->done;
}

void chaos_job_progress(const struct chaos_job *job, uint64_t *done, uint64_t *total)
{
	*done = job->bytes_done;
	*total = job->bytes_total;
}

void chaos_job_cancel(struct chaos_job *job)
{
	job->is_cancelled = true;
}

int chaos_job_finish(struct chaos_job *job, struct chaos_guest **guest, struct chaos_error *error)
{
	if (!job->is_joined)
		pthread_join(job->thread, NULL);
	job->is_joined = true;
	if (guest)
		*guest = take_pointer(job->started);
	if (job->result && error)
		*error = job->error;
	return job->result;
}

void chaos_job_free(struct chaos_job *job)
{
	if (!job)
		return;
	chaos_job_cancel(job);
	chaos_job_finish(job, NULL, NULL);
	for (size_t i = 0; job->overrides && job->overrides[i]; i++)
		free(job->overrides[i]);
	free(job->overrides);
	free(job->name);
	free(job->path);
	config_free(job->config);
	chaos_guest_free(job->started);
	close_fd(&job->directory);
	close_fd(&job->done);
	free(job);
}
