// SPDX-License-Identifier: BSD-2-Clause
#include "api/locate.h"

#include "base/error.h"
#include "xen/domain.h"
#include "api/act.h"

static int find_ours(struct chaos_host *host, struct record *record, void *context,
		     struct chaos_error *error)
{
	xc_domaininfo_t *info = context;
	int found = domain_find(host, &record->facts, info);

	if (found < 0)
		return error_errno(error, "cannot ask Xen about it");
	if (!found || (info->flags & XEN_DOMINF_dying))
		return error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
	return 0;
}

int locate_domain(const struct chaos_guest *guest, xc_domaininfo_t *info, struct chaos_error *error)
{
	if (chaos_guest_store(guest) != CHAOS_STORE_FOREIGN)
		return act_peek(guest, find_ours, info, error);
	if (!xc_domain_getinfo_single(guest->host->xen, chaos_guest_id(guest), info) &&
	    domain_has_uuid(info, chaos_guest_uuid(guest)))
		return 0;
	error_set(error, CHAOS_ERROR_NOT_FOUND, "the guest no longer exists");
	return locate_blame(guest, error);
}

int locate_blame(const struct chaos_guest *guest, struct chaos_error *error)
{
	if (chaos_guest_name(guest))
		return error_prefix(error, "%s", chaos_guest_name(guest));
	return error_prefix(error, "domain %u", chaos_guest_id(guest));
}
