// SPDX-License-Identifier: BSD-2-Clause
/* A copy of a baked image. */
#include <stdlib.h>

#include "base/cleanup.h"
#include "base/error.h"
#include "base/steps.h"
#include "device/disk.h"
#include "format/files.h"
#include "guest/cmdline.h"
#include "guest/container.h"
#include "guest/sharing.h"
#include "guest/template.h"
#include "state/copy_config.h"
#include "state/manifest.h"
#include "state/record_config.h"
#include "xen/identity.h"
#include "xen/snapshot.h"

struct copy {
	struct baked baked;
	struct userdata userdata;
	bool has_own_limits; /* on its disks, where a pool's shell has the image's */
};

static int open_files(struct start *start, struct chaos_error *error)
{
	if (files_put(&start->files, FILE_BAKED, 0, baked_store_hold(start->config->baked, error)))
		return -1;
	return start_open_file(start, FILE_USERDATA, start->config->userdata, error);
}

/* A pool's shells have their image's size, whatever image has that name by now. */
static int check_image(struct start *start, struct baked *baked, struct chaos_error *error)
{
	if ((start->plan.user == ROOM_FOR_GUEST &&
	     copy_config_check(baked, start->config, error)) ||
	    verify_image(start->host->run, baked, error))
		return -1;
	start->store = store_again(start->host, baked->guest.store, "it was baked", error);
	return start->store ? 0 : -1;
}

static int read_userdata(struct start *start, struct userdata *userdata, struct chaos_error *error)
{
	if (start->config->image)
		return container_describe(userdata, start->config, start->flags & START_AWAITED,
					  error);
	return userdata_read(userdata, files_get(&start->files, FILE_USERDATA, 0),
			     start->config->userdata, error);
}

static int check(struct start *start, struct chaos_error *error)
{
	struct copy *copy = start->state = allocate(sizeof(*copy), error);

	if (!copy || read_userdata(start, &copy->userdata, error))
		return -1;
	copy->baked.name = start->config->baked;
	copy->baked.folder = files_get(&start->files, FILE_BAKED, 0);
	if (manifest_read(&copy->baked, error))
		return -1;
	if (check_image(start, &copy->baked, error))
		return baked_failed(&copy->baked, error);
	start->baked_id = copy->baked.id;
	start->plan.flavour = flavour_of(copy->baked.config);
	start->plan.is_empty = true;
	if (start->config->tenant[0] && snapshots_are_supported(start->host))
		start->plan.flavour.private_mib =
			sharing_private_mib(start->config, start->plan.flavour.memory_mib);
	return 0;
}

/* A template is only worth making for one that shares nothing if chaosd is there to let it go. */
static int load_memory(struct start *start, const struct baked *baked, struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	struct shell *shell = start->shell;
	struct flavour *flavour = &shell->flavour;
	struct chaos_error failure;

	/* First, so that its template goes with it if this process is killed. */
	shell->record.facts.shares = flavour->private_mib;
	if (flavour->private_mib && record_save(&shell->record, NULL))
		return record_failed(error);
	if (flavour->private_mib ||
	    (start->host->on_template && snapshots_are_supported(start->host))) {
		if (!template_open(start, baked, &record, &failure))
			return template_fill(start, &record, record.facts.domid, error);
		/* One that has all its memory set aside can still have it. */
		if (failure.code != CHAOS_ERROR_NO_MEMORY ||
		    (flavour->private_mib && flavour->private_mib < flavour->memory_mib))
			return error_set(error, failure.code, "%s", failure.message);
		flavour->private_mib = 0;
		shell->record.facts.shares = false;
	}
	return template_read_image(start->host, start->shell, baked, error);
}

static int plug_disk(struct start *start, const struct baked *baked, uint32_t index,
		     const struct chaos_config *limits, struct chaos_error *error)
{
	cleanup_close int fd = baked_file_open(baked, BAKED_FIRST_DISK + index, error);
	struct short_text name = baked_file_name(baked, BAKED_FIRST_DISK + index);
	const struct record_facts *facts = &start->shell->record.facts;
	struct config_disk disk = baked->config->disks[index];
	const struct config_disk *limited = disk_with_vdev(limits, &disk);

	if (fd < 0)
		return -1;
	disk.target = name.text;
	disk.script[0] = '\0';
	disk.iops = limited->iops;
	disk.bps = limited->bps;
	if (disk.writable)
		return disk_create_layered(start->host, facts, &disk, fd, error);
	return disk_create(start->host, facts, &disk, fd, error);
}

static int preload(struct start *start, struct chaos_error *error)
{
	struct copy *copy = start->state;
	const struct baked *baked = &copy->baked;
	struct record_facts *facts = &start->shell->record.facts;

	if (load_memory(start, baked, error))
		return baked_failed(baked, error);
	if (sharing_set_size(start->host, &start->shell->record, start->plan.flavour.memory_mib,
			     start->config->private_mib, start->plan.user, error))
		return -1;
	copy->has_own_limits = start->plan.user == ROOM_FOR_GUEST;
	for (uint32_t i = 0; i < baked->config->disk_count; i++)
		if (plug_disk(start, baked, i, copy->has_own_limits ? start->config : baked->config,
			      error))
			return baked_failed(baked, error);
	facts->speaks_noxs = !!(baked->guest.flags & SAVE_SPEAKS_NOXS);
	facts->was_restored = true;
	start->shell->baked_id = baked->id;
	steps_note(&start->steps, STEP_LOAD);
	return 0;
}

/* A shell's layer is empty, so it can be made anew. */
static int replug_for_limits(struct start *start, struct chaos_error *error)
{
	const struct copy *copy = start->state;
	const struct chaos_config *model = copy->baked.config;

	for (uint32_t i = 0; !copy->has_own_limits && i < model->disk_count; i++) {
		const struct config_disk *baked = &model->disks[i];
		const struct config_disk *own = disk_with_vdev(start->config, baked);

		if (own->iops == baked->iops && own->bps == baked->bps)
			continue;
		if (start->store->remove(start->host,
					 disk_address(start->shell->record.facts.domid, own)))
			return error_errno(error, "cannot change the limits of disk %s", own->vdev);
		if (plug_disk(start, &copy->baked, i, start->config, error))
			return -1;
	}
	return 0;
}

/* Give it its identity, and set aside the memory that it is to grow by. */
static int load(struct start *start, struct chaos_error *error)
{
	uint32_t domid = start->shell->record.facts.domid, mib = start->config->memory_mib;
	uint32_t private_mib = start->config->private_mib;
	const struct flavour *flavour = &start->shell->flavour;
	char line[CONFIG_CMDLINE_MAX + 1];

	if (replug_for_limits(start, error))
		return -1;
	if ((mib != flavour->memory_mib ||
	     (flavour->private_mib &&
	      sharing_private_mib(start->config, mib) != flavour->private_mib)) &&
	    sharing_set_size(start->host, &start->shell->record, mib, private_mib, ROOM_FOR_GUEST,
			     error))
		return -1;
	if (cmdline_with_address(start->config, line, error))
		return -1;
	return identity_give(start->host, domid, start->config, line,
			     &((struct copy *)start->state)->userdata, error);
}

static void release(struct start *start)
{
	struct copy *copy = start->state;

	manifest_release(&copy->baked);
	free(copy->userdata.bytes);
	free(copy);
}

const struct source baked_source = {
	.name = "baked",
	.flags = CHAOS_CREATE_PAUSED | CHAOS_CREATE_NEEDS_READY | CHAOS_CREATE_NO_LOG |
		 START_AWAITED,
	.is_copy = true,
	.open = open_files,
	.check = check,
	.preload = preload,
	.load = load,
	.release = release,
};
