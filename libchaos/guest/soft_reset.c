// SPDX-License-Identifier: BSD-2-Clause
/* The back ends stay, and so do their disks' locks. Linux's next kernel reconnects to them. */
#include "guest/soft_reset.h"

#include <errno.h>
#include <xen/hvm/params.h>

#include "base/error.h"
#include "base/system.h"
#include "state/journal.h"
#include "guest/phase.h"
#include "state/record_config.h"
#include "store/store.h"

bool soft_reset_is_due(const struct record_facts *facts, const xc_domaininfo_t *info)
{
	return dominfo_shutdown_with(info, SHUTDOWN_soft_reset) &&
	       (info->flags & XEN_DOMINF_hvm_guest) && facts->store == CHAOS_STORE_XENSTORE;
}

static int open_channel(xc_interface *xen, uint32_t domid, uint32_t parameter, uint32_t *port)
{
	int opened = xc_evtchn_alloc_unbound(xen, domid, 0);

	if (opened < 0)
		return -1;
	*port = opened;
	return xc_hvm_param_set(xen, domid, parameter, opened);
}

/* Xen has closed all of the guest's event channels. */
static int reconnect(struct chaos_host *host, struct record_facts *facts)
{
	const struct store *store = store_of(facts);
	uint64_t store_gfn;

	if (open_channel(host->xen, facts->domid, HVM_PARAM_CONSOLE_EVTCHN, &facts->console_port) ||
	    open_channel(host->xen, facts->domid, HVM_PARAM_STORE_EVTCHN, &facts->store_port) ||
	    xc_hvm_param_get(host->xen, facts->domid, HVM_PARAM_STORE_PFN, &store_gfn) ||
	    store->introduce(host, facts, store_gfn))
		return -1;
	store->resumed(host, facts->domid);
	return 0;
}

int soft_reset(struct chaos_host *host, struct record *record, uint32_t restarts,
	       struct chaos_error *error)
{
	struct record_facts *facts = &record->facts;

	if (record_link(record, FOLDER_RESTARTING, facts->token) && errno != EEXIST)
		return record_failed(error);
	if (xc_domain_pause(host->xen, facts->domid) ||
	    xc_domain_soft_reset(host->xen, facts->domid) || reconnect(host, facts))
		return error_errno(error, "cannot carry out its soft reset");
	facts->noted &= ~NOTED_ENDED;
	facts->started_ms = monotonic_ms();
	facts->restarts = restarts;
	if (phase_enter(record, CHAOS_PHASE_RUNNING, error))
		return -1;
	if (xc_domain_unpause(host->xen, facts->domid))
		return error_errno(error, "cannot unpause the domain");
	if (record_unlink(record, FOLDER_RESTARTING, facts->token))
		return record_failed(error);
	journal_add(host->run, CHAOS_EVENT_RESTARTED, facts);
	return 0;
}
