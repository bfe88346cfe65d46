// SPDX-License-Identifier: BSD-2-Clause
#include "xen/control.h"

#include <string.h>
#include <xenctrl.h>
#include <xen/hvm/params.h>
#include <xenguest.h>

#include "noxs_memory.h"
#include "xen/machine.h"

#define VISIT_BATCH 256
#define STEP_PAGES 640 /* to free at once, which is all of a small unikernel's */

static void describe(struct domain_info *info, const xc_domaininfo_t *raw)
{
	*info = (struct domain_info){
		.id = raw->domain,
		.is_hvm = raw->flags & XEN_DOMINF_hvm_guest,
		.is_dying = raw->flags & XEN_DOMINF_dying,
		.is_paused = raw->flags & XEN_DOMINF_paused,
		.is_running = raw->flags & XEN_DOMINF_running,
		.is_shut_down = raw->flags & XEN_DOMINF_shutdown,
		.shutdown_code =
			raw->flags & XEN_DOMINF_shutdown ? (int)dominfo_shutdown_reason(raw) : -1,
		/* A domain that is being built may have none yet. */
		.vcpus = raw->max_vcpu_id == XEN_INVALID_MAX_VCPU_ID ? 0 : raw->max_vcpu_id + 1,
		.online_vcpus = raw->nr_online_vcpus,
		.cpupool = raw->cpupool,
		.pages = raw->tot_pages,
		.max_pages = raw->max_pages,
		.claimed_pages = raw->outstanding_pages,
		.shared_pages = raw->shr_pages,
		.cpu_ns = raw->cpu_time,
	};
	uuid_to_text(info->uuid, raw->handle);
}

int domain_get(struct chaos_host *host, uint32_t domid, struct domain_info *info)
{
	xc_domaininfo_t raw;

	if (xc_domain_getinfo_single(host->xen, domid, &raw))
		return errno == ESRCH ? 0 : -1;
	describe(info, &raw);
	return 1;
}

int domain_visit(struct chaos_host *host,
		 int (*visit)(const struct domain_info *info, void *context), void *context)
{
	xc_domaininfo_t batch[VISIT_BATCH];
	struct domain_info info;
	int count = VISIT_BATCH, result = 0;

	for (uint32_t first = 0; !result && count == VISIT_BATCH;) {
		count = xc_domain_getinfolist(host->xen, first, VISIT_BATCH, batch);
		if (count < 0)
			return -1;
		for (int i = 0; i < count && !result; i++) {
			describe(&info, &batch[i]);
			result = visit(&info, context);
			first = info.id + 1;
		}
	}
	return result;
}

struct uuid_search {
	const char *uuid;
	bool takes_dying;
	struct domain_info *found;
};

static int match_uuid(const struct domain_info *info, void *context)
{
	const struct uuid_search *search = context;

	if ((info->is_dying && !search->takes_dying) || strcmp(info->uuid, search->uuid) != 0)
		return 0;
	*search->found = *info;
	return 1;
}

int domain_find_uuid(struct chaos_host *host, const char *uuid, struct domain_info *info)
{
	return domain_visit(host, match_uuid, &(struct uuid_search){ uuid, false, info });
}

int domain_find(struct chaos_host *host, const struct record_facts *facts, struct domain_info *info)
{
	int found;

	/* Only after a kill between making a domain and noting its id. */
	if (!facts->domid)
		return domain_visit(host, match_uuid,
				    &(struct uuid_search){ facts->token, true, info });
	found = domain_get(host, facts->domid, info);
	return found <= 0 ? found :
			    !strcmp(info->uuid, facts->uuid) || !strcmp(info->uuid, facts->token);
}

int domain_find_alive(struct chaos_host *host, const struct record_facts *facts,
		      struct domain_info *info)
{
	int found = domain_find(host, facts, info);

	return found <= 0 ? found : !info->is_dying;
}

int domain_power_off(struct chaos_host *host, uint32_t domid)
{
	return xc_domain_shutdown(host->xen, domid, SHUTDOWN_poweroff);
}

int domain_pause(struct chaos_host *host, uint32_t domid)
{
	return xc_domain_pause(host->xen, domid);
}

int domain_unpause(struct chaos_host *host, uint32_t domid)
{
	return xc_domain_unpause(host->xen, domid);
}

int domain_resume(struct chaos_host *host, uint32_t domid)
{
	return xc_domain_resume(host->xen, domid, 1);
}

void domain_stop_logging_writes(struct chaos_host *host, uint32_t domid)
{
	xc_shadow_control(host->xen, domid, XEN_DOMCTL_SHADOW_OP_OFF, NULL, 0);
}

static int open_channel(xc_interface *xen, uint32_t domid, uint32_t parameter, uint32_t *port)
{
	int opened = xc_evtchn_alloc_unbound(xen, domid, 0);

	if (opened < 0)
		return -1;
	*port = opened;
	return xc_hvm_param_set(xen, domid, parameter, opened);
}

/* Xen closes all of the guest's event channels. */
int domain_soft_reset(struct chaos_host *host, struct record_facts *facts, uint64_t *store_gfn)
{
	xc_interface *xen = host->xen;

	if (xc_domain_pause(xen, facts->domid) || xc_domain_soft_reset(xen, facts->domid) ||
	    open_channel(xen, facts->domid, HVM_PARAM_CONSOLE_EVTCHN, &facts->console_port) ||
	    open_channel(xen, facts->domid, HVM_PARAM_STORE_EVTCHN, &facts->store_port))
		return -1;
	return xc_hvm_param_get(xen, facts->domid, HVM_PARAM_STORE_PFN, store_gfn);
}

static int take_step(struct chaos_host *host, unsigned int operation, uint32_t domid,
		     uint32_t pages)
{
	struct noxs_op_destroy request = { .domid = domid, .pages = pages };
	int left = machine_call(host, operation, &request, sizeof(request));

	/* Another Xen does it all in one call. */
	if (left < 0 && operation == NOXS_OP_DESTROY && (errno == ENOSYS || errno == EOPNOTSUPP))
		return xc_domain_destroy(host->xen, domid);
	return left;
}

static int begin_destroy(struct chaos_host *host, uint32_t domid, uint32_t pages)
{
	int left;

	while ((left = take_step(host, NOXS_OP_DESTROY, domid, pages)) == NOXS_LEFT_MORE)
		machine_give_way(host);
	return left;
}

int domain_kill(struct chaos_host *host, uint32_t domid)
{
	return begin_destroy(host, domid, 1);
}

int domain_release_some(struct chaos_host *host, uint32_t domid)
{
	int left;

	machine_give_way(host);
	left = take_step(host, NOXS_OP_RELEASE, domid, STEP_PAGES);
	return left < 0 ? -1 : !!left;
}

int domain_destroy(struct chaos_host *host, uint32_t domid)
{
	int left = begin_destroy(host, domid, STEP_PAGES);

	while (left > 0)
		left = domain_release_some(host, domid);
	return left;
}
