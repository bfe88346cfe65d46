// SPDX-License-Identifier: BSD-2-Clause
/* Creating and restoring a guest: through chaosd if that runs, and else in this process. */
#include "api/create.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "api/client.h"
#include "api/container.h"
#include "api/guest.h"
#include "base/error.h"
#include "guest/check.h"
#include "guest/container.h"
#include "guest/from_saved.h"
#include "guest/reap.h"
#include "state/copy_config.h"
#include "state/logfile.h"

/* The files are opened by the paths as they were written, which are then the ones in messages. */
int create_open(struct start *start, const struct chaos_config *config, struct chaos_error *error)
{
	start->source = source_of(config);
	if (start->flags & ~start->source->flags)
		return error_set(error, CHAOS_ERROR_INVALID, "unknown create flags %#x",
				 start->flags);
	start->config =
		config->baked ? copy_config(config, false, error) : config_copy(config, error);
	if (!start->config || check_complete(start->config, error) || start_open(start, error))
		return -1;
	return config_make_absolute(start->config, error);
}

int restore_open(struct start *start, const char *path, const char *const *overrides,
		 struct chaos_error *error)
{
	struct stat status;

	start->source = &saved_source;
	if (start->flags & ~start->source->flags)
		return error_set(error, CHAOS_ERROR_INVALID, "unknown restore flags %#x",
				 start->flags);
	if (files_put(&start->files, FILE_SAVE, 0, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)))
		return error_errno(error, "cannot open the file");
	if (fstat(files_get(&start->files, FILE_SAVE, 0), &status) || !S_ISREG(status.st_mode))
		return error_set(error, CHAOS_ERROR_INVALID, "it is not a plain file");
	start->config = saved_file_config(files_get(&start->files, FILE_SAVE, 0), overrides, error);
	if (!start->config || start_open(start, error))
		return -1;
	return config_make_absolute(start->config, error);
}

/* chaosd may have finished the guest and died before it could say so. */
static bool was_created(struct start *start)
{
	cleanup_free struct chaos_guest *guest =
		chaos_guest_find(start->host, start->config->name, NULL);
	bool created = guest && guest->status.facts.started_ms &&
		       !strcmp(guest->status.facts.lineage, start->lineage);

	if (created)
		start->guest = guest->status.facts;
	reap_abandoned(start->host);
	return created;
}

static int start_anywhere(struct start *start, struct chaos_error *error)
{
	enum client_result result;

	if (uuid_random(start->lineage))
		return error_errno(error, "cannot get random bytes");
	result = client_start(start, error);
	if (result == CLIENT_LOST)
		return was_created(start) ? 0 : -1;
	if (result != CLIENT_NO_DAEMON)
		return result == CLIENT_DONE ? 0 : -1;
	steps_note(&start->steps, STEP_REQUEST);
	if (start_guest(start, error))
		return -1;
	/* If chaosd started meanwhile, it may have looked for guests too early. */
	client_announce(start->host, &start->guest);
	return 0;
}

/* Not asked of Xen, where the guest may already have come and gone. */
void create_describe(struct chaos_guest *guest, const struct start *start)
{
	guest->status = (struct guest_status){
		.facts = start->guest,
		.state = start->flags & CHAOS_CREATE_PAUSED ? CHAOS_STATE_PAUSED :
							      CHAOS_STATE_RUNNING,
		.memory_kib = start->config->memory_mib * 1024ULL,
		.vcpus = start->config->vcpus,
	};
	guest->status.shared_kib =
		MIN((uint64_t)start->guest.shared_pages * KIB_PER_PAGE, guest->status.memory_kib);
	guest->steps = start->steps;
}

static struct chaos_guest *run(struct start *start, struct chaos_error *error)
{
	cleanup_free struct chaos_guest *guest = guest_new(start->host, error);

	if (!guest || start_anywhere(start, error))
		return NULL;
	create_describe(guest, start);
	return take_pointer(guest);
}

struct chaos_guest *guest_create(struct chaos_host *host, const struct chaos_config *config,
				 unsigned int flags, chaos_progress *progress, void *context,
				 struct chaos_error *error)
{
	cleanup_start struct start start = { host, .flags = flags, .progress = progress,
					     .context = context, .steps = steps_begin() };
	cleanup_config struct chaos_config *copy =
		config->image && config->name ?
			container_prepare(host, config, progress, context, error) :
			NULL;
	struct chaos_guest *guest = NULL;

	if (config->image && !config->name)
		check_complete(config, error);
	else if ((copy || !config->image) && !create_open(&start, copy ?: config, error))
		guest = run(&start, error);

	/* Or that log would pass for this guest's. */
	if (!guest && config->name)
		logfile_note_refusal(host, config->name, error ? error->message : "it was refused");
	if (!guest && config->name)
		error_prefix(error, "%s", config->name);
	config_free(start.config);
	return guest;
}

struct chaos_guest *guest_restore(struct chaos_host *host, const char *path,
				  const char *const *overrides, unsigned int flags,
				  chaos_progress *progress, void *context,
				  struct chaos_error *error)
{
	cleanup_start struct start start = { host, .flags = flags, .progress = progress,
					     .context = context, .steps = steps_begin() };
	struct chaos_guest *guest =
		restore_open(&start, path, overrides, error) ? NULL : run(&start, error);

	if (!guest && start.config)
		error_prefix(error, "%s", start.config->name);
	if (!guest)
		error_prefix(error, "%.300s", path);
	config_free(start.config);
	return guest;
}

struct chaos_guest *chaos_guest_create(struct chaos_host *host, const struct chaos_config *config,
				       unsigned int flags, struct chaos_error *error)
{
	if (flags & START_AWAITED) {
		error_invalid(error, "unknown create flags %#x", flags);
		return NULL;
	}
	return guest_create(host, config, flags, NULL, NULL, error);
}

struct chaos_guest *chaos_guest_restore(struct chaos_host *host, const char *path,
					const char *const *overrides, unsigned int flags,
					struct chaos_error *error)
{
	return guest_restore(host, path, overrides, flags, NULL, NULL, error);
}
