// SPDX-License-Identifier: BSD-2-Clause
#include "guest/launch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "device/script.h"
#include "guest/phase.h"
#include "guest/schedule.h"
#include "state/folders.h"
#include "state/journal.h"
#include "state/layer_folder.h"
#include "state/record_config.h"

static int claim_link(struct start *start, const char *folder, const char *what, const char *key,
		      struct chaos_error *error)
{
	const struct record *record = &start->shell->record;

	if (!(start->predecessor ? record_take_over(record, folder, key) :
				   record_link(record, folder, key)))
		return 0;
	if (errno == EEXIST)
		return error_set(error, CHAOS_ERROR_EXISTS, "a guest with this %s already exists",
				 what);
	return record_failed(error);
}

static int claim_identity(struct start *start, struct chaos_error *error)
{
	const struct record_facts *facts = &start->shell->record.facts;

	if (claim_link(start, FOLDER_NAMES, "name", facts->name, error) ||
	    claim_link(start, FOLDER_UUIDS, "UUID", facts->uuid, error))
		return -1;
	if (!strcmp(facts->uuid, facts->token))
		return 0;
	return domain_set_uuid(start->host, facts->domid, facts->uuid, error);
}

void launch_note_config(struct record_facts *facts, const struct chaos_config *config)
{
	memcpy(facts->uuid, config->uuid, UUID_SIZE);
	memcpy(facts->name, config->name, strlen(config->name) + 1);
	for (int event = 0; event < CONFIG_EVENTS; event++)
		facts->on[event] = config->on[event];
	facts->is_container = !!config->image;
	facts->timeout_s = config->timeout_s;
	facts->has_volumes = !!config->container.volumes.count;
}

/* The record keeps the UUID and the addresses that were chosen, for a restart. */
static int note_identity(struct start *start, struct chaos_error *error)
{
	struct record_facts *facts = &start->shell->record.facts;
	struct chaos_config *config = start->config;

	if (!config->uuid[0])
		memcpy(config->uuid, facts->token, UUID_SIZE);
	launch_note_config(facts, config);
	memcpy(facts->lineage, *start->lineage ? start->lineage : facts->token, UUID_SIZE - 1);
	if (start->predecessor)
		memcpy(facts->predecessor, start->predecessor->token, UUID_SIZE);
	facts->is_from_peer = start->is_from_peer;
	facts->has_scripts = !!scripts_first(config);
	return record_set_config(&start->shell->record, config, error);
}

int launch_claim(struct start *start, struct chaos_error *error)
{
	const struct devices devices = start_devices(start);

	if (shell_unpark(start->host, start->shell))
		return record_failed(error);
	/* A new guest claims its name first. A restart takes it last, so as not to lose it. */
	if (devices_do(&devices, DEVICE_CHOOSE, error) || note_identity(start, error) ||
	    (!start->predecessor && claim_identity(start, error)) || schedule_apply(start, error) ||
	    devices_do(&devices, DEVICE_CLAIM, error))
		return -1;
	steps_note(&start->steps, STEP_RECORD);
	return 0;
}

static int note_start(struct start *start, struct chaos_error *error)
{
	const struct record_facts *predecessor = start->predecessor;
	struct record_facts *facts = &start->shell->record.facts;
	bool is_paused = start->flags & CHAOS_CREATE_PAUSED;

	if (predecessor)
		facts->kept_domid = predecessor->kept_domid;
	else if (!start->source->resumes)
		facts->noted |= NOTED_NEW_LOG;
	if ((start->flags & CHAOS_CREATE_NO_LOG) ||
	    (predecessor && (predecessor->noted & NOTED_NO_LOG)))
		facts->noted |= NOTED_NO_LOG;
	facts->started_ms = monotonic_ms();
	facts->restarts = start->restarts;
	/* A guest must not win time by rebooting. */
	if (predecessor && predecessor->timeout_s && !predecessor->has_update &&
	    predecessor->exit_cause != CHAOS_EXIT_TIMED_OUT &&
	    facts->on[CONFIG_ON_POWEROFF] != CONFIG_RESTART)
		facts->timed_from_ms = predecessor->timed_from_ms ?: predecessor->started_ms;
	facts->needs_ready = !!(start->flags & CHAOS_CREATE_NEEDS_READY);
	if (start->source->is_arriving)
		return phase_enter(&start->shell->record, CHAOS_PHASE_IN_DOUBT, error);
	return phase_enter(&start->shell->record,
			   is_paused ? CHAOS_PHASE_PAUSED : CHAOS_PHASE_RUNNING, error);
}

/*
 * A restored guest that has run has moved its disks on from its file, so a kill must no longer
 * destroy it. Whoever finds the suspend's link unpauses it in this process's place.
 */
static int run(struct start *start, struct chaos_error *error)
{
	const struct record *record = &start->shell->record;
	bool runs = record->facts.phase == CHAOS_PHASE_RUNNING;
	bool commits_first = runs && start->source->resumes;

	if (commits_first && (record_begin_suspend(record) || record_commit(record)))
		return record_failed(error);
	if (runs && domain_unpause(start->host, record->facts.domid))
		return error_errno(error, "cannot unpause the domain");
	if (commits_first)
		record_end_suspend(record);
	else if (!start->kept && record_commit(record))
		return record_failed(error);
	return 0;
}

static enum chaos_event_kind event_of(const struct start *start)
{
	if (start->source->resumes)
		return CHAOS_EVENT_RESTORED;
	return start->predecessor ? CHAOS_EVENT_RESTARTED : CHAOS_EVENT_CREATED;
}

int launch(struct start *start, struct chaos_error *error)
{
	const struct targets targets = targets_of(start->config);
	const struct devices devices = start_devices(start);
	struct record *record = &start->shell->record;

	if (start->progress && start->progress(start->context, 0, 0))
		return error_set(error, CHAOS_ERROR_CANCELLED, "interrupted");
	if ((start->predecessor && claim_identity(start, error)) ||
	    devices_do(&devices, DEVICE_COMMIT, error))
		return -1;
	if (start->store->start(start->host, &record->facts, &targets))
		return error_errno(error, "cannot tell the guest who it is");
	if (note_start(start, error))
		return -1;
	if (layer_folder_note(record))
		return error_errno(error, "cannot keep its record in " LAYER_FOLDER);
	if (run(start, error))
		return -1;

	journal_add(start->host->run, event_of(start), &record->facts);
	start->guest = record->facts;
	start->loader = start->shell->loader;
	if (start->kept) {
		*start->kept = *record;
		/* Its mapping would keep the caller from destroying the domain. */
		loader_finish(&start->loader, start->host);
	} else {
		record_close(record);
	}
	free(take_pointer(start->shell));
	steps_note(&start->steps, STEP_START);
	return 0;
}
