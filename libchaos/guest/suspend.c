// SPDX-License-Identifier: BSD-2-Clause
#include "guest/suspend.h"

#include <xenguest.h>

#include "base/error.h"
#include "domain/domain.h"
#include "state/record_config.h"
#include "store/store.h"

int suspend_begin(struct record *record, struct chaos_error *error)
{
	record->facts.suspension = SUSPENSION_ASKED;
	return record_save(record, NULL) || record_begin_suspend(record) ? record_failed(error) : 0;
}

int suspend_cancel(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	struct record_facts *facts = &record->facts;
	const struct store *store = store_of(facts);
	xc_domaininfo_t info;

	if (facts->suspension == SUSPENSION_HELD && suspend_begin(record, error))
		return -1;
	if (domain_find(host, facts, &info) <= 0)
		return 0;
	/* Only the first time: a guest that obeys late may have been asked for more since. */
	if (record_is_suspending(record)) {
		store->request(host, facts->domid, "");
		if (info.flags & XEN_DOMINF_hvm_guest)
			xc_shadow_control(host->xen, facts->domid, XEN_DOMCTL_SHADOW_OP_OFF, NULL,
					  0);
		if (info.flags & XEN_DOMINF_paused)
			xc_domain_unpause(host->xen, facts->domid);
	}
	if (dominfo_shutdown_with(&info, SHUTDOWN_suspend)) {
		if (xc_domain_resume(host->xen, facts->domid, 1))
			return error_errno(error, "cannot resume the guest");
		if (store->resumed)
			store->resumed(host, facts->domid);
	}
	record_end_suspend(record);
	/* It is owed no further resume. */
	if (dominfo_shutdown_with(&info, SHUTDOWN_suspend)) {
		facts->suspension = SUSPENSION_NONE;
		record_save(record, NULL);
	}
	return 0;
}
