// SPDX-License-Identifier: BSD-2-Clause
/* Acting on a guest, and waiting for it. */
#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "guest/guest.h"
#include "guest/reap.h"
#include "noxs/device.h"
#include "noxs/sysctl.h"

#define ENDED (NOXS_ENDED_SHUTDOWN | NOXS_ENDED_DESTROYED)

typedef int action(struct chaos_host *host, struct record *record, struct chaos_error *error);

static int named(const struct chaos_guest *guest, int result, struct chaos_error *error)
{
	return result ? error_prefix(error, "%s", guest->status.facts.name) : 0;
}

static int gone(struct chaos_error *error)
{
	return error_set(error, CHAOS_ERROR_NOT_FOUND, "the guest no longer exists");
}

/* The lock keeps the domain, and so its id, from going away under the action. */
static int act_on(const struct chaos_guest *guest, action *act, struct chaos_error *error)
{
	const struct record_facts *facts = &guest->status.facts;
	struct record record;
	int result;

	if (guest_check_ours(guest, error))
		return -1;
	if (record_open(&record, guest->host->run, FOLDER_UUIDS, facts->uuid, RECORD_WAIT))
		result = errno == ENOENT ? gone(error) :
					   error_errno(error, "cannot read its record");
	else if (strcmp(record.facts.lineage, facts->lineage) != 0)
		result = gone(error);
	else
		result = act(guest->host, &record, error);
	record_close(&record);
	return named(guest, result, error);
}

static int set_paused(struct chaos_host *host, struct record *record, bool paused,
		      struct chaos_error *error)
{
	enum fate fate = reap_if_due(host, record, error);
	xc_domaininfo_t info;

	if (fate == FATE_RESTART)
		return error_set(error, CHAOS_ERROR_ENDED,
				 "the guest has ended, and waits to restart");
	if (fate != FATE_STAYS)
		return fate == FATE_GONE ? gone(error) : -1;
	if (xc_domain_getinfo_single(host->xen, record->facts.domid, &info) ||
	    (paused == !(info.flags & XEN_DOMINF_paused) &&
	     (paused ? xc_domain_pause : xc_domain_unpause)(host->xen, record->facts.domid)))
		return error_errno(error, "cannot %s the guest", paused ? "pause" : "unpause");
	return 0;
}

static int do_pause(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	return set_paused(host, record, true, error);
}

static int do_unpause(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	return set_paused(host, record, false, error);
}

static int do_shutdown(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	enum fate fate = reap_if_due(host, record, error);

	/* It is off already, and is now to stay so. */
	if (fate == FATE_RESTART)
		return reap_destroy(host, record, error);
	if (fate != FATE_STAYS)
		return fate == FATE_GONE ? 0 : -1;
	if (!record->facts.speaks_noxs)
		return error_set(
			error, CHAOS_ERROR_UNSUPPORTED,
			"its kernel does not speak noxs, so it cannot be asked to shut down "
			"(destroy it instead)");
	return sysctl_request_shutdown(host, record->facts.domid, "poweroff", error);
}

int chaos_guest_pause(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act_on(guest, do_pause, error);
}

int chaos_guest_unpause(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act_on(guest, do_unpause, error);
}

int chaos_guest_shutdown(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act_on(guest, do_shutdown, error);
}

int chaos_guest_destroy(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act_on(guest, reap_destroy, error);
}

/* Returns the status, or -1. The module keeps it past the guest's end, until the id is reused. */
static int await_status(const struct chaos_guest *guest, uint16_t mask, int timeout_ms,
			const char *what, struct chaos_error *error)
{
	const struct record_facts *facts = &guest->status.facts;
	xc_domaininfo_t info;
	int status;

	if (!xc_domain_getinfo_single(guest->host->xen, facts->domid, &info) &&
	    !reap_find_domain(guest->host, facts, &info))
		return NOXS_ENDED_DESTROYED;
	status = device_wait(guest->host->noxs, facts->domid, mask, timeout_ms);
	if (status < 0)
		return error_errno(error, "cannot wait for the guest");
	if (!(status & mask))
		return error_set(error, CHAOS_ERROR_TIMEOUT, "the guest did not %s within %g s",
				 what, timeout_ms / 1000.0);
	return status;
}

static const char *ending_of(int status)
{
	if (!(status & NOXS_ENDED_SHUTDOWN))
		return "was destroyed";
	switch (status & NOXS_ENDED_REASON_MASK) {
	case SHUTDOWN_poweroff:
		return "powered off";
	case SHUTDOWN_reboot:
		return "rebooted";
	default:
		return "crashed";
	}
}

int chaos_guest_wait_ready(const struct chaos_guest *guest, int timeout_ms,
			   struct chaos_error *error)
{
	int status;

	if (guest_check_ours(guest, error))
		return -1;
	status = await_status(guest, NOXS_STATUS_READY | ENDED, timeout_ms, "report ready", error);
	if (status >= 0 && !(status & NOXS_STATUS_READY))
		status = error_set(error, CHAOS_ERROR_ENDED, "the guest %s before it was ready",
				   ending_of(status));
	return named(guest, status < 0, error);
}

int chaos_guest_wait_ended(const struct chaos_guest *guest, int timeout_ms,
			   struct chaos_error *error)
{
	const char *token = guest->status.facts.token;

	if (guest_check_ours(guest, error))
		return -1;
	return named(guest,
		     await_status(guest, ENDED, timeout_ms, "end", error) < 0 ||
			     reap_key(guest->host, FOLDER_DOMAINS, token, error) == FATE_FAILED,
		     error);
}
