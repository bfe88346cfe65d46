// SPDX-License-Identifier: BSD-2-Clause
#include "guest/start.h"

#include "base/error.h"
#include "device/plug.h"
#include "device/script.h"
#include "guest/check.h"
#include "guest/launch.h"
#include "guest/schedule.h"
#include "state/container_config.h"
#include "state/layer_folder.h"

static const struct opener *opener_of(const struct start *start)
{
	return start->is_from_peer ? start->opener : NULL;
}

struct devices start_devices(struct start *start)
{
	return (struct devices){
		.host = start->host,
		.config = start->config,
		.files = &start->files,
		.opener = opener_of(start),
		.guest = start->shell ? &start->shell->record.facts : NULL,
		.prepared = start->shell ? start->shell->prepared : NULL,
		.is_for_pool = start->plan.user == ROOM_FOR_SHELL,
		.is_copy = start->source->is_copy,
		.has_private_disks = start->source->has_private_disks,
		.predecessor = start->predecessor,
		.is_restart = start->predecessor && !start->predecessor->has_update,
		.is_from_peer = start->is_from_peer,
		.is_arriving = start->source->is_arriving,
	};
}

static int each_device(struct start *start, enum device_step step, struct chaos_error *error)
{
	const struct devices devices = start_devices(start);

	return devices_do(&devices, step, error);
}

int start_open_file(struct start *start, enum file_role role, const char *path,
		    struct chaos_error *error)
{
	return files_open(&start->files, role, 0, path, opener_of(start), error);
}

int start_open(struct start *start, struct chaos_error *error)
{
	if (start->source->open && start->source->open(start, error))
		return -1;
	return each_device(start, DEVICE_OPEN, error);
}

int start_check(struct start *start, struct chaos_error *error)
{
	bool is_new = start->plan.user == ROOM_FOR_GUEST && !start->predecessor;

	start->plan.flavour = flavour_of(start->config);
	if (start->flags & ~start->source->flags)
		return error_set(error, CHAOS_ERROR_INVALID, "unknown flags %#x", start->flags);
	if (is_new && (check_complete(start->config, error) ||
		       check_identity(start->host, start->config, error)))
		return -1;
	if (start->source->check(start, error) || schedule_check(start, error) ||
	    scripts_check_store(start->config, start->store->id, error))
		return -1;
	return each_device(start, DEVICE_CHECK, error);
}

static int build_shell(struct start *start, struct chaos_error *error)
{
	if (start->plan.user == ROOM_FOR_GUEST && devices_need_plugging(start->config) &&
	    plug_check_daemon(start->host, error))
		return -1;
	start->shell = shell_build(start->host, start->config, &start->plan, &start->steps, error);
	return start->shell ? 0 : -1;
}

/* One that is bound to be refused is built cold. A restart would find only its own devices. */
static bool may_take_shell(struct start *start)
{
	/* No pool has empty shells, unless they are loaded ahead. */
	if (!start->host->take_shell || start->plan.is_wiped ||
	    (start->plan.is_empty && !start->source->preload))
		return false;
	return start->predecessor || !each_device(start, DEVICE_PROBE, NULL);
}

static int get_shell(struct start *start, struct chaos_error *error)
{
	struct chaos_host *host = start->host;
	bool is_pooled = may_take_shell(start);

	while (is_pooled && (start->shell = host->take_shell(host->pools, start)) &&
	       !shell_is_usable(host, start->shell))
		shell_discard(host, start->shell);
	steps_note(&start->steps, STEP_CHECK);
	return start->shell ? 0 : build_shell(start, error);
}

/* A pool cannot know what its shells will be taken for. */
static int provide_layer_folder(struct start *start, struct chaos_error *error)
{
	const struct chaos_config *config = start->config;
	struct record *record = &start->shell->record;

	if (start->plan.user == ROOM_FOR_SHELL ? !!config->image :
						 container_outlasts_host(config)) {
		if (layer_folder_make(record))
			return error_errno(error, "cannot make a directory in " LAYER_FOLDER);
	} else if (record->facts.has_layer_folder && !layer_folder_remove(record->facts.token)) {
		record->facts.has_layer_folder = false;
	}
	return 0;
}

/* A shell from the pool may have had this done already. */
static int preload(struct start *start, struct chaos_error *error)
{
	if (!start->shell->record.facts.store) {
		if (shell_add_store(start->host, start->shell, start->store, error))
			return -1;
		steps_note(&start->steps, STEP_STORE);
	}
	if (start->shell->is_loaded || !start->source->preload)
		return 0;
	if (start->source->preload(start, error))
		return -1;
	start->shell->is_loaded = true;
	return shell_introduce(start->host, start->shell, error);
}

static int attach_devices(struct start *start, struct chaos_error *error)
{
	if (each_device(start, DEVICE_ATTACH, error))
		return -1;
	if (devices_need_plugging(start->config))
		steps_note(&start->steps, STEP_DEVICES);
	return 0;
}

static int load(struct start *start, struct chaos_error *error)
{
	return start->source->load(start, error);
}

/* Every create, copy, restore, restart and arrival is these steps. */
int start_guest(struct start *start, struct chaos_error *error)
{
	static int (*const steps[])(struct start *, struct chaos_error *) = {
		start_check, /* the config, the name, the source and the devices */
		get_shell, /* a domain with vCPUs and memory, from the pool or built now */
		launch_claim, /* the name, the UUID and the addresses */
		provide_layer_folder, /* for a container that outlasts the host */
		preload, /* the store, and the kernel or the baked image */
		attach_devices,
		load, /* the command line, a copy's identity, or a saved guest's memory */
		launch,
	};

	for (size_t i = 0; i < COUNT_OF(steps); i++) {
		if (steps[i](start, error)) {
			shell_discard(start->host, take_pointer(start->shell));
			return -1;
		}
	}
	return 0;
}

struct shell *start_shell(struct start *start, struct chaos_error *error)
{
	start->plan.flavour = flavour_of(start->config);
	if ((start->source ? start_check(start, error) : schedule_check(start, error)) ||
	    build_shell(start, error) ||
	    (start->source && (provide_layer_folder(start, error) || preload(start, error) ||
			       each_device(start, DEVICE_PREPARE, error))) ||
	    shell_park(start->shell, error))
		shell_discard(start->host, take_pointer(start->shell));
	return take_pointer(start->shell);
}

void start_release(struct start *start)
{
	if (start->state && start->source->release)
		start->source->release(start);
	loader_finish(&start->loader, start->host);
	kernel_release(start->host, start->kernel);
	files_close(&start->files);
}
