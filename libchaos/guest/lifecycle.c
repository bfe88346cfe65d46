// SPDX-License-Identifier: BSD-2-Clause
/* Pausing, stopping and ending a guest. */
#include "base/error.h"
#include "device/late.h"
#include "events/journal.h"
#include "guest/act.h"
#include "guest/reap.h"
#include "guest/suspend.h"
#include "store/store.h"

static int set_paused(struct chaos_host *host, struct record *record, void *context,
		      struct chaos_error *error)
{
	bool paused = *(bool *)context;
	xc_domaininfo_t info;

	if (act_check_present(host, record, &info, error) ||
	    (!paused && late_disks_plug(host, record, error)))
		return -1;
	if (record->facts.suspension == SUSPENSION_HELD) {
		if (paused)
			return 0;
		if (suspend_cancel(host, record, error))
			return -1;
	} else if (paused == !!(info.flags & XEN_DOMINF_paused)) {
		return 0;
	} else if ((paused ? xc_domain_pause : xc_domain_unpause)(host->xen, info.domain)) {
		return error_errno(error, "cannot %s the guest", paused ? "pause" : "unpause");
	}
	journal_add(host->run, paused ? CHAOS_EVENT_PAUSED : CHAOS_EVENT_UNPAUSED, &record->facts);
	return 0;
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
	return act_on(guest, destroy, NULL, error);
}
