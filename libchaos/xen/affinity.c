// SPDX-License-Identifier: BSD-2-Clause
#include "xen/affinity.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/error.h"
#include "xen/numa.h"

/* `kind` is XEN_VCPUAFFINITY_HARD or _SOFT. Returns -1 with errno. */
static int set_affinity(xc_interface *xen, uint32_t domid, uint32_t vcpu,
			const struct config_cpus *cpus, uint32_t kind)
{
	xc_cpumap_t hard = xc_cpumap_alloc(xen), soft = xc_cpumap_alloc(xen);
	int result = -1;

	if (hard && soft) {
		memcpy(kind == XEN_VCPUAFFINITY_HARD ? hard : soft, cpus->bits,
		       MIN((size_t)xc_get_cpumap_size(xen), sizeof(cpus->bits)));
		result = xc_vcpu_setaffinity(xen, domid, vcpu, hard, soft, kind);
	}
	free(hard);
	free(soft);
	return result;
}

int affinity_prefer(struct chaos_host *host, uint32_t domid, uint32_t vcpus,
		    const struct config_cpus *cpus, struct chaos_error *error)
{
	for (uint32_t vcpu = 0; vcpu < vcpus; vcpu++)
		if (set_affinity(host->xen, domid, vcpu, cpus, XEN_VCPUAFFINITY_SOFT))
			return error_errno(error, "cannot place vCPU %u on its NUMA node", vcpu);
	return 0;
}

static int pin_vcpu(struct chaos_host *host, uint32_t domid, uint32_t vcpu,
		    const struct config_cpus *wanted, struct chaos_error *error)
{
	struct config_topology topology;
	struct config_cpus cpus = *wanted;

	if (wanted->term_count) {
		if (numa_topology(host, &topology, error))
			return -1;
		cpus = config_cpus_on_host(wanted, &topology);
	}
	if (!set_affinity(host->xen, domid, vcpu, &cpus, XEN_VCPUAFFINITY_HARD))
		return 0;
	if (errno == EINVAL)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "\"cpus\" gives vCPU %u no CPU that this host has", vcpu);
	return error_errno(error, "cannot pin vCPU %u", vcpu);
}

int affinity_pin(struct chaos_host *host, const struct chaos_config *config, uint32_t domid,
		 struct chaos_error *error)
{
	for (uint32_t vcpu = 0; vcpu < config->maxvcpus; vcpu++) {
		const struct config_cpus *cpus = config_cpus_of(config, vcpu);

		if (cpus && pin_vcpu(host, domid, vcpu, cpus, error))
			return -1;
	}
	return 0;
}
