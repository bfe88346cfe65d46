// SPDX-License-Identifier: BSD-2-Clause
#include "guest/start.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "guest/from_baked.h"
#include "state/copy_config.h"
#include "base/error.h"
#include "base/system.h"
#include "device/conduit.h"
#include "state/logfile.h"
#include "state/generation.h"
#include "device/deferred.h"
#include "device/mac.h"
#include "device/disk.h"
#include "device/vif.h"
#include "xen/affinity.h"
#include "state/journal.h"
#include "guest/phase.h"
#include "state/record_config.h"

static int claim(struct record *record, const struct start *start, const char *folder,
		 const char *what, const char *key, struct chaos_error *error)
{
	if (!(start->predecessor ? record_take_over : record_link)(record, folder, key))
		return 0;
	if (errno == EEXIST)
		return error_set(error, CHAOS_ERROR_EXISTS, "a guest with this %s already exists",
				 what);
	return record_failed(error);
}

/* Write down who the guest is. */
static int note_identity(struct record *record, const struct start *start,
			 struct chaos_config *config, struct chaos_error *error)
{
	struct record_facts *facts = &record->facts;

	if (!config->uuid[0])
		memcpy(config->uuid, facts->token, UUID_SIZE);
	memcpy(facts->uuid, config->uuid, UUID_SIZE);
	memcpy(facts->lineage, start->lineage, UUID_SIZE - 1);
	if (start->predecessor)
		memcpy(facts->predecessor, start->predecessor->token, UUID_SIZE);
	memcpy(facts->name, config->name, strlen(config->name) + 1);
	for (int event = 0; event < CONFIG_EVENTS; event++)
		facts->on[event] = config->on[event];
	return record_set_config(record, config, error);
}

static int claim_identity(struct chaos_host *host, struct record *record, const struct start *start,
			  struct chaos_error *error)
{
	const struct record_facts *facts = &record->facts;

	if (claim(record, start, FOLDER_NAMES, "name", facts->name, error) ||
	    claim(record, start, FOLDER_UUIDS, "UUID", facts->uuid, error))
		return -1;
	if (!strcmp(facts->uuid, facts->token))
		return 0;
	return domain_set_uuid(host, facts->domid, facts->uuid, error);
}

static int connect_devices(struct chaos_host *host, struct shell *shell,
			   const struct chaos_config *config, const struct start *start,
			   struct chaos_error *error)
{
	struct record_facts *facts = &shell->record.facts;

	for (uint32_t i = 0; i < config->vif_count; i++)
		if (mac_claim(host, facts, &config->vifs[i], error))
			return -1;
	if (conduits_create(host, facts, config, error))
		return -1;
	for (uint32_t i = 0; i < config->disk_count; i++) {
		if (start->baked && disk_is_baked(config, &config->disks[i]))
			continue;
		if (start->is_arrival ?
			    late_disk_create(host, facts, config, i, start->disks[i], error) :
			    vbd_create(host, facts, &config->disks[i], start->disks[i], error))
			return -1;
	}
	for (uint32_t i = 0; i < config->vif_count; i++)
		if (i < shell->vif_count ?
			    vif_adapt(host, facts, &config->vifs[i], shell->is_isolated[i], error) :
			    vif_create(host, facts, &config->vifs[i], error))
			return -1;
	return 0;
}

/* What a shell from the pool may have had done already. */
static int complete_shell(struct chaos_host *host, struct shell *shell, const struct start *start,
			  struct chaos_error *error)
{
	if (!shell->record.facts.store) {
		if (shell_add_store(host, shell, start->store, error))
			return -1;
		steps_note(start->steps, STEP_STORE);
	}
	if (start->image && !shell->has_kernel) {
		if (shell_add_kernel(host, shell, start->image, error))
			return -1;
		steps_note(start->steps, STEP_KERNEL);
	}
	if (start->baked && !shell->has_kernel) {
		if (copy_load(host, shell, start->baked, error))
			return -1;
		steps_note(start->steps, STEP_LOAD);
	}
	return 0;
}

int execute_outfit(struct chaos_host *host, struct shell *shell, const struct start *start,
		   struct chaos_error *error)
{
	/* The record keeps the UUID and the addresses that were chosen, for a restart. */
	struct chaos_config config = *start->config;
	struct config_vif vifs[CONFIG_VIFS_MAX];
	struct record *record = &shell->record;

	for (uint32_t i = 0; i < config.vif_count; i++) {
		vifs[i] = config.vifs[i];
		if (vif_choose_mac(&vifs[i], error))
			return -1;
	}
	config.vifs = vifs;

	if (shell_unpark(host, shell))
		return record_failed(error);
	/* A new guest claims its name first. A restart takes it last, so as not to lose it. */
	if (note_identity(record, start, &config, error) ||
	    (!start->predecessor && claim_identity(host, record, start, error)) ||
	    affinity_pin(host, &config, record->facts.domid, error))
		return -1;
	steps_note(start->steps, STEP_RECORD);
	if (complete_shell(host, shell, start, error) ||
	    (start->baked && copy_adapt(host, shell, &config, &start->userdata, error)) ||
	    connect_devices(host, shell, &config, start, error) ||
	    (start->predecessor && claim_identity(host, record, start, error)))
		return -1;
	if (config.vif_count || config.disk_count)
		steps_note(start->steps, STEP_DEVICES);
	if (start->image)
		loader_set_cmdline(&shell->loader, config.cmdline);
	record->facts.speaks_noxs |= config.store == CONFIG_STORE_NOXS;
	return 0;
}

static int unpause(struct chaos_host *host, const struct record *record, struct chaos_error *error)
{
	if (xc_domain_unpause(host->xen, record->facts.domid))
		return error_errno(error, "cannot unpause the domain");
	return 0;
}

/*
 * A restored guest that has run has moved its disks on from its file, so a kill must no longer
 * destroy it. Whoever finds the suspend's link unpauses it in this process's place. A copy has no
 * such file, and no lease for that link to go with.
 */
static int commit_and_run(struct chaos_host *host, const struct record *record,
			  struct chaos_error *error)
{
	if (record_begin_suspend(record) || record_commit(record))
		return record_failed(error);
	if (unpause(host, record, error))
		return -1;
	record_end_suspend(record);
	return 0;
}

static enum chaos_phase first_phase(const struct start *start)
{
	if (start->is_arrival)
		return CHAOS_PHASE_IN_DOUBT;
	return start->flags & CHAOS_CREATE_PAUSED ? CHAOS_PHASE_PAUSED : CHAOS_PHASE_RUNNING;
}

static int launch(struct chaos_host *host, struct record *record, const struct start *start,
		  struct chaos_error *error)
{
	const struct targets targets = targets_of(start->config);
	struct record_facts *facts = &record->facts;

	if (start->store->start(host, facts, &targets))
		return error_errno(error, "cannot tell the guest who it is");
	if (start->predecessor)
		facts->remnant_domid = start->predecessor->remnant_domid;
	else if (start->image || start->baked)
		logfile_rotate(host, facts->name);
	facts->is_from_peer |= start->predecessor && start->predecessor->is_from_peer;
	if ((start->flags & CHAOS_CREATE_NO_LOG) ||
	    (start->predecessor && (start->predecessor->noted & NOTED_NO_LOG)))
		facts->noted |= NOTED_NO_LOG;
	facts->started_ms = monotonic_ms();
	facts->restarts = start->restarts;
	facts->needs_ready = !!(start->flags & CHAOS_CREATE_NEEDS_READY);
	if (phase_enter(record, first_phase(start), error))
		return -1;
	if (facts->phase == CHAOS_PHASE_RUNNING && facts->was_restored && !start->baked)
		return commit_and_run(host, record, error);
	if (facts->phase == CHAOS_PHASE_RUNNING && unpause(host, record, error))
		return -1;
	return !start->kept && record_commit(record) ? record_failed(error) : 0;
}

int execute_launch(struct chaos_host *host, struct shell *shell, const struct start *start,
		   enum chaos_event_kind event, struct guest_status *guest,
		   struct chaos_error *error)
{
	if (generations_advance(start->config, start->disks, error) ||
	    launch(host, &shell->record, start, error))
		return -1;
	journal_add(host->run, event, &shell->record.facts);
	/* Not asked of Xen, where the guest may already have come and gone. */
	*guest = (struct guest_status){
		.facts = shell->record.facts,
		.state = start->flags & CHAOS_CREATE_PAUSED ? CHAOS_STATE_PAUSED :
							      CHAOS_STATE_RUNNING,
		.memory_kib = start->config->memory_mib * 1024ULL,
		.vcpus = start->config->vcpus,
	};
	if (start->kept)
		*start->kept = shell->record;
	else
		record_close(&shell->record);
	loader_finish(&shell->loader, host);
	free(shell);
	steps_note(start->steps, STEP_START);
	return 0;
}
