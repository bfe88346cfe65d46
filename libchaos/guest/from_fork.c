// SPDX-License-Identifier: BSD-2-Clause
/* A child of a running guest. It starts in the process that forks. */
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "format/page_file.h"
#include "guest/cmdline.h"
#include "guest/fork.h"
#include "guest/sharing.h"
#include "guest/template.h"
#include "xen/identity.h"
#include "xen/snapshot.h"
#include "xen/transfer.h"

struct child {
	struct fork *fork;
	struct userdata userdata;
};

static int open_files(struct start *start, struct chaos_error *error)
{
	struct child *child = start->state;
	struct chaos_config *config = start->config;

	if (start_open_file(start, FILE_USERDATA, config->userdata, error) ||
	    userdata_read(&child->userdata, files_get(&start->files, FILE_USERDATA, 0),
			  config->userdata, error))
		return -1;
	/* A restart boots its kernel, which has no use for it. */
	if (!config->baked)
		free(take_pointer(config->userdata));
	return 0;
}

static int check(struct start *start, struct chaos_error *error)
{
	const struct fork *fork = ((struct child *)start->state)->fork;
	struct flavour *flavour = &start->plan.flavour;

	flavour->memory_mib = fork->config->memory_mib;
	if (start->config->tenant[0] && fork->holder.fd >= 0)
		flavour->private_mib = sharing_private_mib(start->config, flavour->memory_mib);
	start->plan.is_empty = true;
	start->store = store_again(start->host, fork->parent.store, "the guest runs", error);
	return start->store ? 0 : -1;
}

/* The holder's pages are the parent's, and perhaps those of others of its tenant. */
static int make_second(struct start *start, struct fork *fork, struct chaos_error *error)
{
	struct shell_plan plan = start->plan;
	uint32_t domid;

	plan.nodes = start->shell->nodes;
	plan.flavour.private_mib = 0;
	fork->second = shell_build(start->host, start->config, &plan, &start->steps, error);
	if (!fork->second)
		return -1;
	domid = fork->second->record.facts.domid;
	if (snapshot_copy(start->host, domid, fork->holder.facts.domid) ||
	    domain_claim_pages(start->host, domid, 0) || snapshot_seal(start->host, domid, domid))
		return error_errno(error, "Xen cannot copy the guest's memory");
	return 0;
}

static int read_files(struct start *start, const struct fork *fork, struct chaos_error *error)
{
	struct page_file pages = { .fd = fork->memory };
	cleanup_stream struct stream stream = {
		.fd = fork->state, .noun = "its state", .format = &baked_format, .pages = &pages
	};

	if (lseek(fork->state, 0, SEEK_SET) < 0)
		return error_errno(error, "cannot read its state");
	return shell_read(start->host, start->shell, &stream, error);
}

static int load_memory(struct start *start, struct fork *fork, struct chaos_error *error)
{
	if (fork->holder.fd < 0)
		return read_files(start, fork, error);
	if (!start->shell->flavour.private_mib ||
	    !strcmp(start->config->tenant, fork->config->tenant))
		return template_fill(start, &fork->holder, fork->holder.facts.domid, error);
	if (!fork->second && make_second(start, fork, error))
		return -1;
	return template_fill(start, &fork->holder, fork->second->record.facts.domid, error);
}

static int preload(struct start *start, struct chaos_error *error)
{
	struct fork *fork = ((struct child *)start->state)->fork;
	const struct devices devices = start_devices(start);
	struct record *record = &start->shell->record;

	if (load_memory(start, fork, error) ||
	    transfer_empty_rings(start->host, &record->facts, &start->shell->loader, error) ||
	    sharing_set_size(start->host, record, start->config->memory_mib,
			     start->config->private_mib, ROOM_FOR_GUEST, error))
		return -1;
	record->facts.speaks_noxs = fork->parent.speaks_noxs;
	record->facts.was_restored = true;
	steps_note(&start->steps, STEP_LOAD);
	return disk_fork_attach(&fork->disks, &devices, error);
}

static int load(struct start *start, struct chaos_error *error)
{
	char line[CONFIG_CMDLINE_MAX + 1];

	if (cmdline_with_address(start->config, line, error))
		return -1;
	return identity_give(start->host, start->shell->record.facts.domid, start->config, line,
			     &((struct child *)start->state)->userdata, error);
}

static void release(struct start *start)
{
	free(((struct child *)start->state)->userdata.bytes);
	free(start->state);
}

static const struct source fork_source = {
	.name = "fork",
	.flags = CHAOS_CREATE_PAUSED | CHAOS_CREATE_NEEDS_READY | CHAOS_CREATE_NO_LOG,
	.has_private_disks = true,
	.open = open_files,
	.check = check,
	.preload = preload,
	.load = load,
	.release = release,
};

int child_open(struct start *start, struct fork *fork, struct chaos_error *error)
{
	struct child *child = allocate(sizeof(*child), error);

	if (!child)
		return -1;
	child->fork = fork;
	start->source = &fork_source;
	start->state = child;
	return start_open(start, error) ?: config_make_absolute(start->config, error);
}
