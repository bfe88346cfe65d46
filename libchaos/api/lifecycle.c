// SPDX-License-Identifier: BSD-2-Clause
/* Pausing, stopping and ending a guest. */
#include "api/lifecycle.h"

#include "base/error.h"
#include "device/deferred.h"
#include "state/journal.h"
#include "api/act.h"
#include "guest/phase.h"
#include "guest/reap.h"
#include "guest/suspend.h"
#include "state/lease.h"
#include "state/record_config.h"
#include "store/store.h"

static int change_pause(struct chaos_host *host, struct record *record, bool paused,
			struct chaos_error *error)
{
	if (record->facts.phase == CHAOS_PHASE_IN_DOUBT)
		return suspend_cancel(host, record, error);
	if (record->facts.phase != CHAOS_PHASE_ENDED &&
	    phase_enter(record, paused ? CHAOS_PHASE_PAUSED : CHAOS_PHASE_RUNNING, error))
		return -1;
	if ((paused ? xc_domain_pause : xc_domain_unpause)(host->xen, record->facts.domid))
		return error_errno(error, "cannot %s the guest", paused ? "pause" : "unpause");
	return 0;
}

static int set_paused(struct chaos_host *host, struct record *record, void *context,
		      struct chaos_error *error)
{
	bool paused = *(bool *)context;
	xc_domaininfo_t info;

	if (act_check_present(host, record, &info, error) ||
	    (!paused && late_disks_plug(host, record, error)))
		return -1;
	if (paused ==
	    (record->facts.phase == CHAOS_PHASE_IN_DOUBT || (info.flags & XEN_DOMINF_paused)))
		return 0;
	if (change_pause(host, record, paused, error))
		return -1;
	journal_add(host->run, paused ? CHAOS_EVENT_PAUSED : CHAOS_EVENT_UNPAUSED, &record->facts);
	return 0;
}

static int confirm_arrival(struct chaos_host *host, struct record *record, void *context,
			   struct chaos_error *error)
{
	(void)host;
	(void)context;
	if (record->facts.phase != CHAOS_PHASE_IN_DOUBT)
		return 0;
	return phase_enter(record, CHAOS_PHASE_PAUSED, error);
}

int lifecycle_confirm_arrival(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act_on(guest, confirm_arrival, NULL, error);
}

int chaos_guest_pause(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act_on(guest, set_paused, &(bool){ true }, error);
}

int chaos_guest_unpause(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act_on(guest, set_paused, &(bool){ false }, error);
}

static int ask(struct chaos_host *host, struct record *record, void *how, struct chaos_error *error)
{
	if (act_check_listening(host, record, error))
		return -1;
	if (store_of(&record->facts)->request(host, record->facts.domid, how))
		return error_errno(error, "cannot ask the guest to %s", (const char *)how);
	return 0;
}

static int power_off(struct chaos_host *host, struct record *record, void *context,
		     struct chaos_error *error)
{
	enum fate fate = reap_if_due(host, record, error);
	struct chaos_error failure;

	(void)context;
	if (fate == FATE_STAYS) {
		if (!ask(host, record, "poweroff", &failure) || failure.code == CHAOS_ERROR_ENDED ||
		    failure.code == CHAOS_ERROR_NOT_FOUND)
			return 0;
		return error_set(error, failure.code, "%s", failure.message);
	}
	/* It is off already, and is now to stay so. */
	if (fate == FATE_RESTART)
		return reap_destroy(host, record, error);
	return fate == FATE_GONE ? 0 : -1;
}

int chaos_guest_shutdown(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act_on(guest, power_off, NULL, error);
}

int chaos_guest_reboot(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act_on(guest, ask, "reboot", error);
}

static int destroy(struct chaos_host *host, struct record *record, void *context,
		   struct chaos_error *error)
{
	(void)context;
	return reap_destroy(host, record, error);
}

int chaos_guest_destroy(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act_seize(guest, destroy, NULL, error);
}

/* What is left to do is then the same as after a kill. */
static int cancel(struct chaos_host *host, struct record *record, void *context,
		  struct chaos_error *error)
{
	(void)context;
	if (record_is_pending(record))
		return reap_destroy(host, record, error);
	if (record->facts.phase == CHAOS_PHASE_ENDED || !lease_is_held(record))
		return 0;
	if (lease_revoke(record))
		return record_failed(error);
	return suspend_is_unfinished(record) ? suspend_cancel(host, record, error) : 0;
}

int chaos_guest_cancel(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act_seize(guest, cancel, NULL, error);
}
