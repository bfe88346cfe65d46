// SPDX-License-Identifier: BSD-2-Clause
#include "guest/restart.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "base/error.h"
#include "device/device.h"
#include "device/layer.h"
#include "guest/ending.h"
#include "guest/phase.h"
#include "guest/reap.h"
#include "guest/schedule.h"
#include "state/container_config.h"
#include "state/copy_config.h"
#include "state/folders.h"
#include "state/journal.h"
#include "state/record_config.h"

static struct chaos_config *next_container(const struct record *record,
					   const struct chaos_config *config,
					   struct chaos_error *error)
{
	cleanup_config struct chaos_config *before = record_config(record, error);
	cleanup_config struct chaos_config *own =
		before ? container_config_again(config, error) : NULL;

	return own && !layer_hand_on(own, before, error) ? copy_config(own, true, error) : NULL;
}

static struct chaos_config *restart_config(struct chaos_host *host, struct record *record,
					   struct chaos_error *error)
{
	cleanup_config struct chaos_config *config =
		record->facts.has_update ?
			record_next_config(record, error) :
			schedule_recall(host, record, AFFINITY_NONE_CHOSEN, error);

	if (!config)
		return NULL;
	/* It may have been renamed since an update. */
	free(config->name);
	config->name = strdup(record->facts.name);
	if (!config->name) {
		error_no_memory(error);
		return NULL;
	}
	if (config->next_maxmem_mib)
		config->maxmem_mib = MAX(config->next_maxmem_mib, config->memory_mib);
	config->next_maxmem_mib = 0;
	if (config->image)
		return next_container(record, config, error);
	return config->baked ? copy_config(config, true, error) : take_pointer(config);
}

/*
 * The back ends stay, and so do their disks' locks. Linux's next kernel reconnects to them. After a
 * failure or a kill, the guest waits for an ordinary restart.
 */
static int soft_reset(struct start *start, struct record *record, struct chaos_error *error)
{
	struct record_facts *facts = &record->facts;
	struct chaos_host *host = start->host;
	uint64_t store_gfn;

	if (record_link(record, FOLDER_RESTARTING, facts->token) && errno != EEXIST)
		return record_failed(error);
	if (domain_soft_reset(host, facts, &store_gfn) ||
	    store_of(facts)->introduce(host, facts, store_gfn))
		return error_errno(error, "cannot carry out its soft reset");
	store_of(facts)->resumed(host, facts->domid);
	facts->noted &= ~NOTED_ENDED;
	facts->started_ms = monotonic_ms();
	facts->restarts = start->restarts;
	if (phase_enter(record, CHAOS_PHASE_RUNNING, error))
		return -1;
	if (domain_unpause(host, facts->domid))
		return error_errno(error, "cannot unpause the domain");
	if (record_unlink(record, FOLDER_RESTARTING, facts->token))
		return record_failed(error);
	journal_add(host->run, CHAOS_EVENT_RESTARTED, facts);
	start->guest = *facts;
	return 0;
}

int restart_guest(struct start *start, struct record *record,
		  int (*admit)(const struct chaos_config *config, struct chaos_error *error),
		  struct chaos_error *error)
{
	const struct record_facts *facts = &record->facts;
	struct domain_info info;

	if (!record_has_link(record, FOLDER_RESTARTING, facts->token) &&
	    domain_find(start->host, facts, &info) > 0 && ending_is_soft_reset(facts, &info))
		return soft_reset(start, record, error);
	start->config = restart_config(start->host, record, error);
	/* An update is the operator's own. */
	start->is_from_peer = facts->is_from_peer && !facts->has_update;
	if (!start->config ||
	    (start->is_from_peer && start->config->baked && admit(start->config, error)))
		return -1;
	start->source = source_of(start->config);
	start->predecessor = facts;
	start->predecessor_record = record;
	memcpy(start->lineage, facts->lineage, UUID_SIZE);
	if (start_open(start, error) || reap_for_restart(start->host, record, error) ||
	    start_guest(start, error))
		return -1;
	/* Pending, so that the next command finishes an erase that is cut short. */
	record_begin(record);
	/* What an update has dropped, and the layers that were kept. The rest is the successor's.
	 */
	devices_do_recorded(start->host, record, DEVICE_RELEASE);
	record_erase(record);
	return 0;
}
