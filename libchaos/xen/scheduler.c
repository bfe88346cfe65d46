// SPDX-License-Identifier: BSD-2-Clause
#include "xen/scheduler.h"

#include <errno.h>
#include <xenctrl.h>

#include "base/system.h"

static const char *const names[] = {
	[XEN_SCHEDULER_CREDIT] = "credit",     [XEN_SCHEDULER_CREDIT2] = "credit2",
	[XEN_SCHEDULER_ARINC653] = "arinc653", [XEN_SCHEDULER_RTDS] = "rtds",
	[XEN_SCHEDULER_NULL] = "null",
};

int cpupool_next(struct chaos_host *host, uint32_t from, struct cpupool *pool)
{
	xc_cpupoolinfo_t *raw = xc_cpupool_getinfo(host->xen, from);

	if (!raw)
		return errno == ENOENT ? 0 : -1;
	*pool = (struct cpupool){ raw->cpupool_id, raw->sched_id, false };
	for (int i = 0; i < xc_get_cpumap_size(host->xen); i++)
		pool->has_cpus |= raw->cpumap[i];
	xc_cpupool_infofree(host->xen, raw);
	return 1;
}

const char *cpupool_scheduler(const struct cpupool *pool)
{
	return (pool->scheduler < COUNT_OF(names) ? names[pool->scheduler] : NULL) ?: "unknown";
}

bool cpupool_has_shares(const struct cpupool *pool)
{
	return pool->scheduler == XEN_SCHEDULER_CREDIT || pool->scheduler == XEN_SCHEDULER_CREDIT2;
}

int cpupool_admit(struct chaos_host *host, uint32_t id, uint32_t domid)
{
	return xc_cpupool_movedomain(host->xen, id, domid);
}

int cpupool_read_parameters(struct chaos_host *host, const struct cpupool *pool,
			    uint32_t parameters[CPUPOOL_PARAMETERS])
{
	struct xen_sysctl_credit_schedule credit = { CHAOS_UNCHANGED, CHAOS_UNCHANGED,
						     CHAOS_UNCHANGED };
	struct xen_sysctl_credit2_schedule credit2;

	if (pool->scheduler == XEN_SCHEDULER_CREDIT &&
	    xc_sched_credit_params_get(host->xen, pool->id, &credit))
		return -1;
	if (pool->scheduler == XEN_SCHEDULER_CREDIT2) {
		if (xc_sched_credit2_params_get(host->xen, pool->id, &credit2))
			return -1;
		credit.ratelimit_us = credit2.ratelimit_us;
	}
	parameters[CHAOS_CPUPOOL_RATELIMIT_US] = credit.ratelimit_us;
	parameters[CHAOS_CPUPOOL_TIMESLICE_MS] = credit.tslice_ms;
	parameters[CHAOS_CPUPOOL_MIGRATION_DELAY_US] = credit.vcpu_migr_delay_us;
	return 0;
}

int cpupool_write_parameters(struct chaos_host *host, const struct cpupool *pool,
			     const uint32_t parameters[CPUPOOL_PARAMETERS])
{
	struct xen_sysctl_credit_schedule credit = {
		.tslice_ms = parameters[CHAOS_CPUPOOL_TIMESLICE_MS],
		.ratelimit_us = parameters[CHAOS_CPUPOOL_RATELIMIT_US],
		.vcpu_migr_delay_us = parameters[CHAOS_CPUPOOL_MIGRATION_DELAY_US],
	};
	struct xen_sysctl_credit2_schedule credit2 = { credit.ratelimit_us };

	if (pool->scheduler == XEN_SCHEDULER_CREDIT)
		return xc_sched_credit_params_set(host->xen, pool->id, &credit);
	return xc_sched_credit2_params_set(host->xen, pool->id, &credit2);
}

int share_read(struct chaos_host *host, const struct cpupool *pool, uint32_t domid,
	       struct share *share)
{
	struct xen_domctl_sched_credit2 credit2 = { 0 };
	struct xen_domctl_sched_credit credit;

	if (pool->scheduler == XEN_SCHEDULER_CREDIT) {
		if (xc_sched_credit_domain_get(host->xen, domid, &credit))
			return -1;
		*share = (struct share){ credit.weight, credit.cap };
		return 0;
	}
	if (pool->scheduler == XEN_SCHEDULER_CREDIT2 &&
	    xc_sched_credit2_domain_get(host->xen, domid, &credit2))
		return -1;
	*share = (struct share){ credit2.weight, credit2.cap };
	return 0;
}

int share_write(struct chaos_host *host, const struct cpupool *pool, uint32_t domid,
		const struct share *share)
{
	struct xen_domctl_sched_credit2 credit2 = { share->weight, share->cap };
	struct xen_domctl_sched_credit credit = { share->weight, share->cap };

	if (pool->scheduler == XEN_SCHEDULER_CREDIT)
		return xc_sched_credit_domain_set(host->xen, domid, &credit);
	return xc_sched_credit2_domain_set(host->xen, domid, &credit2);
}
