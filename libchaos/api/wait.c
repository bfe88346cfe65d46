// SPDX-License-Identifier: BSD-2-Clause
/* Waiting for a guest. */
#include "base/error.h"
#include "xen/domain.h"
#include "api/act.h"
#include "guest/ending.h"
#include "guest/reap.h"
#include "state/record_config.h"
#include "store/store.h"

static int named(const struct chaos_guest *guest, int result, struct chaos_error *error)
{
	return result ? error_prefix(error, "%s", guest->status.facts.name) : 0;
}

/* Returns the status, or -1. */
static int await_status(const struct chaos_guest *guest, uint16_t mask, int timeout_ms,
			const char *what, struct chaos_error *error)
{
	const struct record_facts *facts = &guest->status.facts;
	xc_domaininfo_t info;
	int status;

	if (!xc_domain_getinfo_single(guest->host->xen, facts->domid, &info) &&
	    !domain_find(guest->host, facts, &info))
		return NOXS_ENDED_DESTROYED;
	if (mask & NOXS_STATUS_READY)
		store_announce_wait(guest->host, facts, timeout_ms);
	status = store_of(facts)->wait(guest->host, facts, mask, timeout_ms);
	if (status < 0)
		return error_errno(error, "cannot wait for the guest");
	if (!(status & mask))
		return error_set(error, CHAOS_ERROR_TIMEOUT, "the guest did not %s within %g s",
				 what, timeout_ms / 1000.0);
	return status;
}

int chaos_guest_wait_ready(const struct chaos_guest *guest, int timeout_ms,
			   struct chaos_error *error)
{
	int status;

	if (guest_check_ours(guest, error))
		return -1;
	status = await_status(guest, NOXS_STATUS_READY | STATUS_ENDED, timeout_ms, "report ready",
			      error);
	if (status >= 0 && !(status & NOXS_STATUS_READY))
		status = error_set(error, CHAOS_ERROR_ENDED, "the guest %s before it was ready",
				   ending_word(status));
	/* An unmodified guest stops looking ready as it shuts down, and chaosd may not be there. */
	if (status >= 0 && !guest->status.facts.speaks_noxs)
		reap_key(guest->host, FOLDER_DOMAINS, guest->status.facts.token, NULL);
	return named(guest, status < 0, error);
}

int chaos_guest_reports_ready(const struct chaos_guest *guest)
{
	return guest->status.facts.speaks_noxs;
}

static int waive_ready(struct chaos_host *host, struct record *record, void *context,
		       struct chaos_error *error)
{
	(void)host;
	(void)context;
	record->facts.needs_ready = false;
	return record_save(record, NULL) ? record_failed(error) : 0;
}

int chaos_guest_waive_ready(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act_on(guest, waive_ready, NULL, error);
}

int chaos_guest_wait_ended(const struct chaos_guest *guest, int timeout_ms,
			   struct chaos_error *error)
{
	const char *token = guest->status.facts.token;

	if (guest_check_ours(guest, error))
		return -1;
	return named(guest,
		     await_status(guest, STATUS_ENDED, timeout_ms, "end", error) < 0 ||
			     reap_after_lease(guest->host, token, error) == FATE_FAILED,
		     error);
}
