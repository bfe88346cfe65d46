// SPDX-License-Identifier: BSD-2-Clause
/* Waiting for a guest. */
#include <string.h>
#include <sys/param.h>

#include "api/guest.h"
#include "base/error.h"
#include "base/system.h"
#include "guest/ending.h"
#include "guest/reap.h"
#include "noxs_ioctl.h"
#include "state/folders.h"
#include "store/store.h"

/* How often a wait that can be cancelled asks whether it is. */
#define LOOK_MS 250

/* Returns the status, or -1. */
static int await_status(const struct chaos_guest *guest, uint16_t mask, int timeout_ms,
			chaos_progress *progress, void *context, struct chaos_error *error)
{
	int64_t deadline_ms = timeout_ms < 0 ? INT64_MAX : monotonic_ms() + timeout_ms, left;
	const struct record_facts *facts = &guest->status.facts;
	struct domain_info info;

	if (mask & NOXS_STATUS_READY)
		store_announce_wait(guest->host, facts, timeout_ms);
	do {
		int status;

		/* Its id has come to be another domain's. */
		if (domain_get(guest->host, facts->domid, &info) > 0 &&
		    strcmp(info.uuid, facts->uuid) != 0 && strcmp(info.uuid, facts->token) != 0)
			return NOXS_ENDED_DESTROYED;
		left = MAX(deadline_ms - monotonic_ms(), 0);
		status = store_of(facts)->wait(guest->host, facts, mask,
					       progress ? MIN(left, LOOK_MS) : timeout_ms);
		if (status < 0)
			return error_errno(error, "cannot wait for the guest");
		if (status & mask)
			return status;
		if (progress && progress(context, 0, 0))
			return error_set(error, CHAOS_ERROR_CANCELLED, "interrupted");
	} while (progress && left > LOOK_MS);
	return error_set(error, CHAOS_ERROR_TIMEOUT, "the guest did not %s within %g s",
			 mask & NOXS_STATUS_READY ? "report ready" : "end", timeout_ms / 1000.0);
}

int guest_wait_ready(const struct chaos_guest *guest, int timeout_ms, chaos_progress *progress,
		     void *context, struct chaos_error *error)
{
	int status;

	if (guest_check_ours(guest, error))
		return -1;
	status = await_status(guest, NOXS_STATUS_READY | STATUS_ENDED, timeout_ms, progress,
			      context, error);
	if (status >= 0 && !(status & NOXS_STATUS_READY))
		status = error_set(error, CHAOS_ERROR_ENDED, "the guest %s before it was ready",
				   ending_word(status));
	/* An unmodified guest stops looking ready as it shuts down, and chaosd may not be there. */
	if (status >= 0 && !guest->status.facts.speaks_noxs)
		reap_key(guest->host, FOLDER_DOMAINS, guest->status.facts.token, NULL);
	return guest_blame(guest, status < 0, error);
}

int guest_wait_ended(const struct chaos_guest *guest, int timeout_ms, chaos_progress *progress,
		     void *context, struct chaos_error *error)
{
	if (guest_check_ours(guest, error))
		return -1;
	if (await_status(guest, STATUS_ENDED, timeout_ms, progress, context, error) < 0 ||
	    reap_after_lease(guest->host, guest->status.facts.token, error) == REAP_FAILED)
		return guest_blame(guest, true, error);
	return 0;
}

int chaos_guest_wait_ready(const struct chaos_guest *guest, int timeout_ms,
			   struct chaos_error *error)
{
	return guest_wait_ready(guest, timeout_ms, NULL, NULL, error);
}

int chaos_guest_wait_ended(const struct chaos_guest *guest, int timeout_ms,
			   struct chaos_error *error)
{
	return guest_wait_ended(guest, timeout_ms, NULL, NULL, error);
}

int chaos_guest_reports_ready(const struct chaos_guest *guest)
{
	return guest->status.facts.speaks_noxs;
}
