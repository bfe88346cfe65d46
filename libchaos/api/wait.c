// SPDX-License-Identifier: BSD-2-Clause
/* Waiting for a guest. */
#include <string.h>
#include <sys/param.h>

#include "api/guest.h"
#include "base/error.h"
#include "base/system.h"
#include "guest/ending.h"
#include "guest/exit.h"
#include "guest/reap.h"
#include "noxs_ioctl.h"
#include "state/folders.h"
#include "state/journal.h"
#include "store/store.h"

/* How often a wait that can be cancelled asks whether it is. */
#define LOOK_MS 250
#define READY_MS 60000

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

int guest_await_container(const struct chaos_guest *guest, int timeout_ms,
			  struct chaos_error *error)
{
	const struct record_facts *facts = &guest->status.facts;

	if (!facts->is_container || facts->phase != CHAOS_PHASE_RUNNING)
		return 0;
	return chaos_guest_wait_ready(guest, timeout_ms < 0 ? READY_MS : timeout_ms, error);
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

struct chaos_exit chaos_guest_exit(const struct chaos_guest *guest)
{
	return (struct chaos_exit){ guest->status.facts.exit_cause,
				    guest->status.facts.exit_status };
}

/* Without chaosd, whoever waits must see to its time limit. */
static int await_end_in_time(const struct chaos_guest *guest, int timeout_ms,
			     struct chaos_error *error)
{
	const struct record_facts *facts = &guest->status.facts;
	int64_t left_ms = MAX(exit_deadline_ms(facts) - monotonic_ms(), 0) + 1;

	if (exit_deadline_ms(facts) && (timeout_ms < 0 || left_ms < timeout_ms)) {
		if (!chaos_guest_wait_ended(guest, left_ms, NULL))
			return 0;
		reap_key(guest->host, FOLDER_DOMAINS, facts->token, NULL);
		timeout_ms -= timeout_ms < 0 ? 0 : left_ms;
	}
	return chaos_guest_wait_ended(guest, timeout_ms, error);
}

int chaos_guest_wait_exit(const struct chaos_guest *guest, int timeout_ms, struct chaos_exit *exit,
			  struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	const struct record_facts *facts = &guest->status.facts;

	*exit = chaos_guest_exit(guest);
	if (!facts->is_retained && await_end_in_time(guest, timeout_ms, error))
		return -1;
	if (exit->cause)
		return 0;
	if (record_open(&record, guest->host->run, FOLDER_DOMAINS, facts->token, RECORD_PEEK))
		*exit = journal_find_exit(guest->host->run, facts);
	else
		*exit = (struct chaos_exit){ record.facts.exit_cause, record.facts.exit_status };
	return 0;
}
