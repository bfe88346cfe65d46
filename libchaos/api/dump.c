// SPDX-License-Identifier: BSD-2-Clause
/* Dumping the core of a guest that goes on afterwards. */
#include "api/guest.h"
#include "base/error.h"
#include "guest/act.h"
#include "guest/suspend.h"
#include "state/lease.h"
#include "state/record_config.h"
#include "xen/core.h"

/* If this process is killed, whoever finds the suspend's link unpauses the guest. */
static int hold_still(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	if (record_begin_suspend(record))
		return record_failed(error);
	return domain_pause(host, record->facts.domid) ?
		       error_errno(error, "cannot pause the guest") :
		       0;
}

static int dump(struct chaos_host *host, struct record *record, const char *path,
		chaos_progress *progress, void *context, struct chaos_error *error)
{
	struct domain_info info;
	bool runs;
	int result;

	if (act_check_present(host, record, &info, error))
		return -1;
	if (lease_begin(record))
		return record_failed(error);
	runs = !info.is_paused && !info.is_shut_down;
	result = runs ? hold_still(host, record, error) : 0;
	lease_unlock(record);
	if (!result)
		result = core_dump_to(host, record, path, progress, context, error);
	if (lease_end(record))
		return record_lease_failed(error);
	return runs && suspend_cancel(host, record, error) ? -1 : result;
}

int chaos_guest_dump_core(const struct chaos_guest *guest, const char *path,
			  chaos_progress *progress, void *context, struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;

	if (guest_open(guest, &record, RECORD_WAIT, error))
		return -1;
	return guest_blame(guest, dump(guest->host, &record, path, progress, context, error),
			   error);
}
