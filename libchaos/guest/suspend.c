// SPDX-License-Identifier: BSD-2-Clause
#include "guest/suspend.h"

#include "base/error.h"
#include "guest/phase.h"
#include "state/record_config.h"
#include "store/store.h"
#include "xen/control.h"

int suspend_begin(struct record *record, struct chaos_error *error)
{
	record->facts.is_owed_resume = true;
	return record_save(record, NULL) ? record_failed(error) : 0;
}

bool suspend_is_unfinished(const struct record *record)
{
	const struct record_facts *facts = &record->facts;

	return facts->phase != CHAOS_PHASE_IN_DOUBT &&
	       (facts->is_owed_resume || phase_is_captured(facts->phase) ||
		record_is_suspending(record));
}

static void withdraw(struct chaos_host *host, const struct record_facts *facts,
		     const struct domain_info *info)
{
	if (facts->is_owed_resume) {
		store_of(facts)->request(host, facts->domid, "");
		if (info->is_hvm)
			domain_stop_logging_writes(host, facts->domid);
	}
}

static int resume(struct chaos_host *host, struct record_facts *facts, struct chaos_error *error)
{
	const struct store *store = store_of(facts);

	if (domain_resume(host, facts->domid))
		return error_errno(error, "cannot resume the guest");
	if (store->resumed)
		store->resumed(host, facts->domid);
	facts->is_owed_resume = false;
	return 0;
}

/* Once this is noted, a kill no longer keeps the guest from running. */
static int leave_doubt(struct record *record, struct chaos_error *error)
{
	if (record_begin_suspend(record))
		return record_failed(error);
	return phase_enter(record, CHAOS_PHASE_RUNNING, error);
}

int suspend_cancel(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	struct record_facts *facts = &record->facts;
	enum chaos_phase phase;
	struct domain_info info;
	int found;

	if (facts->phase == CHAOS_PHASE_IN_DOUBT && leave_doubt(record, error))
		return -1;
	found = domain_find(host, facts, &info);
	if (found <= 0)
		return found ? error_errno(error, "cannot ask Xen about the guest") : 0;
	/* Only the first time: a guest that obeys late may have been asked for more since. */
	if (record_is_suspending(record)) {
		withdraw(host, facts, &info);
		if (info.is_paused && domain_unpause(host, facts->domid))
			return error_errno(error, "cannot unpause the guest");
		info.is_paused = false;
	}
	if (facts->is_owed_resume && info.shutdown_code == SHUTDOWN_suspend &&
	    resume(host, facts, error))
		return -1;
	record_end_suspend(record);
	phase = info.is_paused ? CHAOS_PHASE_PAUSED : CHAOS_PHASE_RUNNING;
	/* The guest runs whether or not this can be written, and the next action tries again. */
	phase_enter(record, phase_is_captured(facts->phase) ? phase : facts->phase, NULL);
	return 0;
}
