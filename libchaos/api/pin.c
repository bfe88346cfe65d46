// SPDX-License-Identifier: BSD-2-Clause
/* Changing the affinity of a running domain's vCPUs. */
#include <errno.h>
#include <stdlib.h>

#include "base/error.h"
#include "xen/numa.h"
#include "config/cpumap.h"
#include "api/locate.h"

struct pinning {
	xc_interface *xen;
	const char *hard, *soft;
	xc_cpumap_t hard_map, soft_map;
	struct config_topology topology;
};

/* Xen writes the effective affinity over the maps, so they are filled in anew each time. */
static int pin_one(const struct pinning *pin, uint32_t domid, uint32_t vcpu,
		   struct chaos_error *error)
{
	uint32_t flags =
		(pin->hard ? XEN_VCPUAFFINITY_HARD : 0) | (pin->soft ? XEN_VCPUAFFINITY_SOFT : 0);
	uint32_t cpus = xc_get_max_cpus(pin->xen);

	if ((pin->hard && cpumap_parse(pin->hard_map, cpus, &pin->topology, pin->hard, error)) ||
	    (pin->soft && cpumap_parse(pin->soft_map, cpus, &pin->topology, pin->soft, error)))
		return -1;
	if (!flags ||
	    !xc_vcpu_setaffinity(pin->xen, domid, vcpu, pin->hard_map, pin->soft_map, flags))
		return 0;
	if (errno == EINVAL)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "none of those CPUs is online and in the guest's CPU pool");
	return error_errno(error, "cannot pin vCPU %u", vcpu);
}

static int pin_domain(const struct pinning *pin, const xc_domaininfo_t *info, uint32_t vcpu,
		      struct chaos_error *error)
{
	if (!pin->hard_map || !pin->soft_map)
		return error_no_memory(error);
	if (vcpu != CHAOS_ALL_VCPUS && vcpu > info->max_vcpu_id)
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "it has no vCPU %u (its last is %u)",
				 vcpu, info->max_vcpu_id);
	if (vcpu != CHAOS_ALL_VCPUS)
		return pin_one(pin, info->domain, vcpu, error);
	for (vcpu = 0; vcpu <= info->max_vcpu_id; vcpu++)
		if (pin_one(pin, info->domain, vcpu, error))
			return -1;
	return 0;
}

int chaos_vcpu_pin(const struct chaos_guest *guest, uint32_t vcpu, const char *hard,
		   const char *soft, struct chaos_error *error)
{
	xc_interface *xen = guest->host->xen;
	struct pinning pin = { xen,	 hard, soft, xc_cpumap_alloc(xen), xc_cpumap_alloc(xen),
			       { { 0 } } };
	xc_domaininfo_t info;
	int result = locate_domain(guest, &info, error) ?:
			     numa_topology(guest->host, &pin.topology, error);

	if (!result && pin_domain(&pin, &info, vcpu, error))
		result = locate_blame(guest, error);
	free(pin.hard_map);
	free(pin.soft_map);
	return result;
}
