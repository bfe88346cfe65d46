// SPDX-License-Identifier: BSD-2-Clause
#include "api/create.h"

#include <stdlib.h>
#include <string.h>

#include "guest/from_baked.h"
#include "state/copy_config.h"
#include "base/error.h"
#include "api/client.h"
#include "device/plug.h"
#include "device/disk.h"
#include "device/vif.h"
#include "guest/check.h"
#include "guest/reap.h"
#include "api/restore.h"

struct start creation_start(const struct creation *creation)
{
	return (struct start){
		.config = creation->config,
		.disks = creation->files.disks,
		.flags = creation->flags,
		.is_arrival = creation->is_arrival,
		.lineage = creation->lineage,
		.predecessor = creation->predecessor,
		.restarts = creation->restarts,
		.kept = creation->kept,
		.steps = creation->steps,
	};
}

int creation_check(struct chaos_host *host, const struct creation *creation,
		   struct chaos_error *error)
{
	const struct chaos_config *config = creation->config;

	if (creation->files.disk_count != config->disk_count)
		return error_set(error, CHAOS_ERROR_INVALID, "the request lacks its disks");
	for (uint32_t i = 0; i < config->disk_count; i++)
		if (vbd_check(&config->disks[i], creation->files.disks[i], error))
			return -1;
	if (!creation->predecessor && check_identity(host, config, error))
		return -1;
	for (uint32_t i = 0; i < config->vif_count; i++)
		if (vif_check(&config->vifs[i], error))
			return -1;
	return 0;
}

static bool is_usable(struct chaos_host *host, const struct record_facts *shell)
{
	const struct store *store = store_of(shell);

	if (store && store->has_forgotten && store->has_forgotten(host, shell->domid))
		return false;
	/* Without the module, nothing tells chaosd that xl has destroyed a shell. */
	return host->noxs >= 0 || domain_is_alive(host, shell);
}

static struct shell *take_shell(struct chaos_host *host, const struct creation *creation,
				const struct start *start)
{
	while (creation->take_shell) {
		struct shell *shell = creation->take_shell(creation->pools, start);

		if (!shell || is_usable(host, &shell->record.facts))
			return shell;
		shell_discard(host, shell);
	}
	return NULL;
}

struct shell *creation_outfit(struct chaos_host *host, const struct creation *creation,
			      const struct start *start, struct chaos_error *error)
{
	const struct chaos_config *config = start->config;
	bool is_unpooled = !start->image && !start->baked &&
			   (config->type == CONFIG_PV || config->memory_mib < config->maxmem_mib);
	const struct shell_plan plan = { .config = config,
					 .model = start->baked ? start->baked->config : NULL,
					 .steps = start->steps,
					 .is_wiped = creation->is_wiped,
					 .is_empty = is_unpooled || start->baked };
	struct shell *shell = is_unpooled ? NULL : take_shell(host, creation, start);

	steps_note(start->steps, STEP_CHECK);
	if (!shell &&
	    !((config->vif_count || config->disk_count) && plug_check_daemon(host, error)))
		shell = shell_prepare(host, &plan, error);
	if (shell && execute_outfit(host, shell, start, error)) {
		shell_discard(host, shell);
		return NULL;
	}
	return shell;
}

/* These two fill in the start's store, or leave it NULL. */
static void choose_kernel(struct chaos_host *host, const struct creation *creation,
			  struct start *start, struct chaos_error *error)
{
	start->image = image_get(host, &creation->files.image, creation->config, error);
	if (start->image)
		start->store = check_store(host, creation->config, start->image,
					   creation->flags & CHAOS_CREATE_NEEDS_READY, error);
}

static void choose_baked(struct chaos_host *host, const struct creation *creation,
			 struct start *start, struct baked *baked, struct chaos_error *error)
{
	const struct chaos_config *config = creation->config;

	start->baked = baked;
	if (!userdata_read(&start->userdata, creation->files.image.ramdisk, config->userdata,
			   error))
		start->store = copy_check(host, baked, config, error);
}

static void choose_source(struct chaos_host *host, const struct creation *creation,
			  struct start *start, struct baked *baked, struct chaos_error *error)
{
	if (creation->config->baked)
		choose_baked(host, creation, start, baked, error);
	else
		choose_kernel(host, creation, start, error);
}

static void release_source(struct chaos_host *host, struct start *start, struct baked *baked)
{
	image_release(host, start->image);
	free(start->userdata.bytes);
	manifest_release(baked);
}

int creation_check_source(struct chaos_host *host, const struct creation *creation,
			  struct chaos_error *error)
{
	struct baked baked = { creation->config->baked, .folder = creation->files.image.kernel };
	struct start start = creation_start(creation);

	choose_source(host, creation, &start, &baked, error);
	release_source(host, &start, &baked);
	return start.store ? 0 : -1;
}

int create_guest(struct chaos_host *host, const struct creation *creation,
		 struct guest_status *guest, struct chaos_error *error)
{
	enum chaos_event_kind event =
		creation->predecessor ? CHAOS_EVENT_RESTARTED : CHAOS_EVENT_CREATED;
	const struct chaos_config *config = creation->config;
	struct baked baked = { config->baked, .folder = creation->files.image.kernel };
	struct start start = creation_start(creation);
	struct shell *shell = NULL;

	if (check_complete(config, error) || creation_check(host, creation, error))
		return -1;
	choose_source(host, creation, &start, &baked, error);
	if (start.store)
		shell = creation_outfit(host, creation, &start, error);
	if (shell && execute_launch(host, shell, &start, event, guest, error)) {
		shell_discard(host, shell);
		shell = NULL;
	}
	release_source(host, &start, &baked);
	return shell ? 0 : -1;
}

/* chaosd may have finished the guest and died before it could say so. */
static bool was_created(struct chaos_host *host, const struct creation *creation,
			struct guest_status *status)
{
	struct chaos_guest *guest = chaos_guest_find(host, creation->config->name, NULL);
	bool created = guest && guest->status.facts.started_ms &&
		       !strcmp(guest->status.facts.lineage, creation->lineage);

	if (created)
		*status = guest->status;
	chaos_guest_free(guest);
	reap_abandoned(host);
	return created;
}

static int create_anywhere(struct chaos_host *host, const struct creation *creation,
			   struct guest_status *guest, struct chaos_error *error)
{
	enum client_result result = client_create(creation, guest, error);

	if (result == CLIENT_LOST)
		return was_created(host, creation, guest) ? 0 : -1;
	if (result != CLIENT_NO_DAEMON)
		return result == CLIENT_DONE ? 0 : -1;
	steps_note(creation->steps, STEP_REQUEST);
	if ((creation->is_restore ? restore_guest : create_guest)(host, creation, guest, error))
		return -1;
	/* If chaosd started meanwhile, it may have looked for guests too early. */
	client_adopt(guest->facts.token);
	return 0;
}

struct chaos_guest *creation_run(struct chaos_host *host, const struct creation *creation,
				 struct chaos_error *error)
{
	struct chaos_guest *guest = guest_new(host, error);
	cleanup_config struct chaos_config *absolute =
		config_copy_absolute(creation->config, error);
	struct creation whole = *creation;
	int result = -1;

	whole.config = absolute;
	if (uuid_random(whole.lineage))
		error_errno(error, "cannot get random bytes");
	else if (guest && absolute)
		result = create_anywhere(host, &whole, &guest->status, error);
	if (!result) {
		guest->steps = *creation->steps;
		return guest;
	}
	chaos_guest_free(guest);
	return NULL;
}

struct chaos_guest *chaos_guest_create(struct chaos_host *host, const struct chaos_config *config,
				       unsigned int flags, struct chaos_error *error)
{
	struct steps steps = steps_begin();
	struct creation creation = {
		.config = config, .flags = flags, .files = GUEST_FILES_NONE, .steps = &steps
	};
	struct chaos_guest *guest = NULL;
	struct chaos_config *copy = NULL;

	if (flags & ~(CHAOS_CREATE_PAUSED | CHAOS_CREATE_NEEDS_READY | CHAOS_CREATE_NO_LOG)) {
		error_set(error, CHAOS_ERROR_INVALID, "unknown create flags %#x", flags);
		creation.config = NULL;
	} else if (config->baked) {
		creation.config = copy = copy_config(config, false, error);
	}
	if (creation.config && !check_complete(creation.config, error) &&
	    !guest_files_open(&creation.files, creation.config, error))
		guest = creation_run(host, &creation, error);
	guest_files_close(&creation.files);
	config_free(copy);
	if (!guest && config->name)
		error_prefix(error, "%s", config->name);
	return guest;
}
