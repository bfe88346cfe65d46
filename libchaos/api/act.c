// SPDX-License-Identifier: BSD-2-Clause
#include "api/act.h"

#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "guest/reap.h"
#include "state/record_config.h"

static int gone(struct chaos_error *error)
{
	return error_set(error, CHAOS_ERROR_NOT_FOUND, "the guest no longer exists");
}

static int act_with(enum record_lock lock, const struct chaos_guest *guest, action *act,
		    void *context, struct chaos_error *error)
{
	const struct record_facts *facts = &guest->status.facts;
	struct record record;
	int result;

	if (guest_check_ours(guest, error))
		return -1;
	if (record_open(&record, guest->host->run, FOLDER_UUIDS, facts->uuid, lock))
		result = errno == ENOENT ? gone(error) : record_open_failed(error);
	else if (strcmp(record.facts.lineage, facts->lineage) != 0)
		result = gone(error);
	else
		result = act(guest->host, &record, context, error);
	record_close(&record);
	return result ? error_prefix(error, "%s", facts->name) : 0;
}

int act_on(const struct chaos_guest *guest, action *act, void *context, struct chaos_error *error)
{
	return act_with(RECORD_WAIT, guest, act, context, error);
}

int act_seize(const struct chaos_guest *guest, action *act, void *context,
	      struct chaos_error *error)
{
	return act_with(RECORD_SEIZE, guest, act, context, error);
}

int act_peek(const struct chaos_guest *guest, action *act, void *context, struct chaos_error *error)
{
	return act_with(RECORD_PEEK, guest, act, context, error);
}

int act_check_present(struct chaos_host *host, struct record *record, xc_domaininfo_t *info,
		      struct chaos_error *error)
{
	enum fate fate = reap_if_due(host, record, error);

	if (fate == FATE_RESTART)
		return error_set(error, CHAOS_ERROR_ENDED,
				 "the guest has ended, and waits to restart");
	if (fate != FATE_STAYS)
		return fate == FATE_GONE ? gone(error) : -1;
	if (xc_domain_getinfo_single(host->xen, record->facts.domid, info))
		return error_errno(error, "cannot ask Xen about domain %u", record->facts.domid);
	return 0;
}

int act_check_listening(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	const struct record_facts *facts = &record->facts;
	xc_domaininfo_t info;

	if (act_check_present(host, record, &info, error))
		return -1;
	if (facts->phase == CHAOS_PHASE_IN_DOUBT)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the guest is held after a migration that was cut off "
				 "(unpause or destroy it first)");
	if (facts->late_disks)
		return error_set(
			error, CHAOS_ERROR_INVALID,
			"the guest has just migrated, and gets its disks when it is unpaused");
	if (info.flags & XEN_DOMINF_shutdown)
		return error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
	if (facts->store == CHAOS_STORE_NOXS && !facts->speaks_noxs)
		return error_set(
			error, CHAOS_ERROR_UNSUPPORTED,
			"its kernel does not speak noxs, so it cannot be asked to shut down or "
			"to change (destroy it, and create it with xenstored running)");
	return 0;
}
