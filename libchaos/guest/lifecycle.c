// SPDX-License-Identifier: BSD-2-Clause
/* Acting on a guest, and waiting for it. */
#include <errno.h>

#include "base/error.h"
#include "guest/guest.h"
#include "guest/reap.h"
#include "noxs/device.h"
#include "noxs/sysctl.h"

#define ENDED (NOXS_ENDED_SHUTDOWN | NOXS_ENDED_DESTROYED)

typedef int action(struct chaos_host *host, struct record *record, const xc_domaininfo_t *info,
		   struct chaos_error *error);

static int named(const struct chaos_guest *guest, int result, struct chaos_error *error)
{
	return result ? error_prefix(error, "%s", guest->status.facts.name) : 0;
}

static int gone(struct chaos_error *error)
{
	return error_set(error, CHAOS_ERROR_NOT_FOUND, "the guest no longer exists");
}

static int act_locked(struct chaos_host *host, struct record *record, action *act,
		      struct chaos_error *error)
{
	xc_domaininfo_t info;
	int found = reap_find_domain(host, &record->facts, &info);

	if (found < 0)
		return error_errno(error, "cannot ask Xen about the guest");
	if (found && !(info.flags & XEN_DOMINF_dying) && !record_is_pending(record))
		return act(host, record, &info, error);
	return reap_destroy(host, record, error) ? -1 : gone(error);
}

/* The lock keeps the domain, and so its id, from going away under the action. */
static int act_on(const struct chaos_guest *guest, action *act, struct chaos_error *error)
{
	struct chaos_host *host = guest->host;
	struct record record;
	int result;

	if (guest_check_ours(guest, error))
		return -1;
	if (record_open(&record, host->run, FOLDER_DOMAINS, guest->status.facts.token, RECORD_WAIT))
		result = errno == ENOENT ? gone(error) :
					   error_errno(error, "cannot read its record");
	else
		result = act_locked(host, &record, act, error);
	record_close(&record);
	return named(guest, result, error);
}

static int do_pause(struct chaos_host *host, struct record *record, const xc_domaininfo_t *info,
		    struct chaos_error *error)
{
	if (!(info->flags & XEN_DOMINF_paused) && xc_domain_pause(host->xen, record->facts.domid))
		return error_errno(error, "cannot pause the guest");
	return 0;
}

static int do_unpause(struct chaos_host *host, struct record *record, const xc_domaininfo_t *info,
		      struct chaos_error *error)
{
	if ((info->flags & XEN_DOMINF_paused) && xc_domain_unpause(host->xen, record->facts.domid))
		return error_errno(error, "cannot unpause the guest");
	return 0;
}

static int do_shutdown(struct chaos_host *host, struct record *record, const xc_domaininfo_t *info,
		       struct chaos_error *error)
{
	if (info->flags & XEN_DOMINF_shutdown)
		return 0;
	if (!record->facts.speaks_noxs)
		return error_set(
			error, CHAOS_ERROR_UNSUPPORTED,
			"its kernel does not speak noxs, so it cannot be asked to shut down "
			"(destroy it instead)");
	return sysctl_request_shutdown(host, record->facts.domid, "poweroff", error);
}

static int do_destroy(struct chaos_host *host, struct record *record, const xc_domaininfo_t *info,
		      struct chaos_error *error)
{
	(void)info;
	return reap_destroy(host, record, error);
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
	return act_on(guest, do_destroy, error);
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
