// SPDX-License-Identifier: BSD-2-Clause
#include "guest/act.h"

#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "guest/reap.h"
#include "state/folders.h"
#include "state/record_config.h"

static int gone(struct chaos_error *error)
{
	return error_set(error, CHAOS_ERROR_NOT_FOUND, "the guest no longer exists");
}

int act_open(struct chaos_host *host, const struct record_facts *guest, struct record *record,
	     enum record_lock lock, struct chaos_error *error)
{
	if (record_open(record, host->run, FOLDER_UUIDS, guest->uuid, lock))
		return errno == ENOENT ? gone(error) : record_open_failed(error);
	return strcmp(record->facts.lineage, guest->lineage) != 0 ? gone(error) : 0;
}

int act_check_present(struct chaos_host *host, struct record *record, struct domain_info *info,
		      struct chaos_error *error)
{
	enum reaped outcome = reap_if_due(host, record, error);

	if (outcome == REAP_RESTART)
		return error_set(error, CHAOS_ERROR_ENDED,
				 "the guest has ended, and waits to restart");
	if (outcome != REAP_STAYS)
		return outcome == REAP_GONE ? gone(error) : -1;
	if (record->facts.is_retained)
		return error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
	if (domain_get(host, record->facts.domid, info) <= 0)
		return error_errno(error, "cannot ask Xen about domain %u", record->facts.domid);
	return 0;
}

int act_check_listening(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	const struct record_facts *facts = &record->facts;
	struct domain_info info;

	if (act_check_present(host, record, &info, error))
		return -1;
	if (facts->phase == CHAOS_PHASE_IN_DOUBT)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the guest is held after a migration that was cut off "
				 "(unpause or destroy it first)");
	if (facts->deferred_disks)
		return error_set(
			error, CHAOS_ERROR_INVALID,
			"the guest has just migrated, and gets its disks when it is unpaused");
	if (info.is_shut_down)
		return error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
	if (facts->store == CHAOS_STORE_NOXS && !facts->speaks_noxs)
		return error_set(
			error, CHAOS_ERROR_UNSUPPORTED,
			"its kernel does not speak noxs, so it cannot be asked to shut down or "
			"to change (destroy it, and create it with xenstored running)");
	return 0;
}
