// SPDX-License-Identifier: BSD-2-Clause
#include "guest/pause.h"

#include "base/error.h"
#include "device/disk.h"
#include "guest/act.h"
#include "guest/phase.h"
#include "guest/suspend.h"
#include "state/journal.h"
#include "state/spool.h"

static int change(struct chaos_host *host, struct record *record, bool paused,
		  struct chaos_error *error)
{
	uint32_t domid = record->facts.domid;

	if (record->facts.phase == CHAOS_PHASE_IN_DOUBT) {
		if (suspend_cancel(host, record, error))
			return -1;
		spool_remove(&record->facts);
		return 0;
	}
	if (record->facts.phase != CHAOS_PHASE_ENDED &&
	    phase_enter(record, paused ? CHAOS_PHASE_PAUSED : CHAOS_PHASE_RUNNING, error))
		return -1;
	if (paused ? domain_pause(host, domid) : domain_unpause(host, domid))
		return error_errno(error, "cannot %s the guest", paused ? "pause" : "unpause");
	return 0;
}

int pause_set(struct chaos_host *host, struct record *record, bool paused,
	      struct chaos_error *error)
{
	struct domain_info info;

	if (act_check_present(host, record, &info, error) ||
	    (!paused && deferred_disks_plug(host, record, error)))
		return -1;
	if (paused == (record->facts.phase == CHAOS_PHASE_IN_DOUBT || info.is_paused))
		return 0;
	if (change(host, record, paused, error))
		return -1;
	journal_add(host->run, paused ? CHAOS_EVENT_PAUSED : CHAOS_EVENT_UNPAUSED, &record->facts);
	return 0;
}

int pause_after_arrival(struct chaos_host *host, const struct record_facts *guest, bool paused,
			struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	int result;

	if (act_open(host, guest, &record, RECORD_WAIT, error) ||
	    (record.facts.phase == CHAOS_PHASE_IN_DOUBT &&
	     phase_enter(&record, CHAOS_PHASE_PAUSED, error)))
		return -1;
	result = paused ? 0 : pause_set(host, &record, false, error);
	/* Last, as freeing it takes time. */
	spool_remove(guest);
	return result;
}
