// SPDX-License-Identifier: BSD-2-Clause
#include "xen/affinity.h"

#include <string.h>
#include <sys/param.h>
#include <xenctrl.h>

#include "xen/numa.h"

/* `kind` is XEN_VCPUAFFINITY_HARD or _SOFT. Returns -1 with errno. */
static int set_affinity(xc_interface *xen, uint32_t domid, uint32_t vcpu,
			const struct config_cpus *cpus, uint32_t kind)
{
	cleanup_free xc_cpumap_t hard = xc_cpumap_alloc(xen);
	cleanup_free xc_cpumap_t soft = xc_cpumap_alloc(xen);

	if (!hard || !soft)
		return -1;
	memcpy(kind == XEN_VCPUAFFINITY_HARD ? hard : soft, cpus->bits,
	       MIN((size_t)xc_get_cpumap_size(xen), sizeof(cpus->bits)));
	return xc_vcpu_setaffinity(xen, domid, vcpu, hard, soft, kind);
}

int affinity_prefer(struct chaos_host *host, uint32_t domid, uint32_t vcpus,
		    const struct config_cpus *cpus, struct chaos_error *error)
{
	for (uint32_t vcpu = 0; vcpu < vcpus; vcpu++)
		if (set_affinity(host->xen, domid, vcpu, cpus, XEN_VCPUAFFINITY_SOFT))
			return error_errno(error, "cannot place vCPU %u on its NUMA node", vcpu);
	return 0;
}

static bool is_on_host(const struct config_cpus *cpus, const struct config_topology *topology)
{
	for (uint32_t cpu = 0; cpu < CONFIG_CPUS_MAX; cpu++)
		if (isset(cpus->bits, cpu) && topology->node_of[cpu] != CONFIG_NO_NODE)
			return true;
	return false;
}

static int pin_vcpu(struct chaos_host *host, uint32_t domid, uint32_t vcpu,
		    const struct config_cpus *wanted, uint32_t kind, struct chaos_error *error)
{
	bool is_soft = kind == XEN_VCPUAFFINITY_SOFT;
	struct config_topology topology;
	struct config_cpus cpus = *wanted;

	if (wanted->term_count || is_soft) {
		if (numa_topology(host, &topology, error))
			return -1;
		cpus = config_cpus_on_host(wanted, &topology);
	}
	/* Xen takes any soft affinity. */
	if (is_soft && !is_on_host(&cpus, &topology))
		return error_invalid(error, "\"cpus_soft\" gives vCPU %u no CPU that this host has",
				     vcpu);
	if (!set_affinity(host->xen, domid, vcpu, &cpus, kind))
		return 0;
	if (errno == EINVAL)
		return error_invalid(
			error,
			"\"cpus\" gives vCPU %u no CPU that this host has in the guest's CPU pool",
			vcpu);
	return error_errno(error, "cannot pin vCPU %u", vcpu);
}

int affinity_pin(struct chaos_host *host, const struct chaos_config *config, uint32_t domid,
		 struct chaos_error *error)
{
	for (uint32_t vcpu = 0; vcpu < config->maxvcpus; vcpu++) {
		const struct config_cpus *hard = config_cpus_of(&config->cpus, vcpu);
		const struct config_cpus *soft = config_cpus_of(&config->cpus_soft, vcpu);

		if ((hard && pin_vcpu(host, domid, vcpu, hard, XEN_VCPUAFFINITY_HARD, error)) ||
		    (soft && pin_vcpu(host, domid, vcpu, soft, XEN_VCPUAFFINITY_SOFT, error)))
			return -1;
	}
	return 0;
}

int affinity_set(struct chaos_host *host, uint32_t domid, uint32_t vcpu, const char *hard,
		 const char *soft, struct chaos_error *error)
{
	uint32_t flags = (hard ? XEN_VCPUAFFINITY_HARD : 0) | (soft ? XEN_VCPUAFFINITY_SOFT : 0);
	cleanup_free xc_cpumap_t hard_map = xc_cpumap_alloc(host->xen);
	cleanup_free xc_cpumap_t soft_map = xc_cpumap_alloc(host->xen);
	uint32_t cpus = xc_get_max_cpus(host->xen);
	struct config_topology topology;

	if (!hard_map || !soft_map)
		return error_no_memory(error);
	if (numa_topology(host, &topology, error) ||
	    (hard && cpumap_parse(hard_map, cpus, &topology, hard, error)) ||
	    (soft && cpumap_parse(soft_map, cpus, &topology, soft, error)))
		return -1;
	if (!flags || !xc_vcpu_setaffinity(host->xen, domid, vcpu, hard_map, soft_map, flags))
		return 0;
	if (errno == EINVAL)
		return error_invalid(error,
				     "none of those CPUs is online and in the guest's CPU pool");
	return error_errno(error, "cannot pin vCPU %u", vcpu);
}

int affinity_read_vcpu(struct chaos_host *host, uint32_t domid, uint32_t id,
		       struct chaos_vcpu *vcpu)
{
	cleanup_free xc_cpumap_t hard = xc_cpumap_alloc(host->xen);
	cleanup_free xc_cpumap_t soft = xc_cpumap_alloc(host->xen);
	uint32_t cpus = xc_get_max_cpus(host->xen);
	xc_vcpuinfo_t raw;

	if (!hard || !soft || xc_vcpu_getinfo(host->xen, domid, id, &raw) ||
	    xc_vcpu_getaffinity(host->xen, domid, id, hard, soft,
				XEN_VCPUAFFINITY_HARD | XEN_VCPUAFFINITY_SOFT))
		return -1;
	*vcpu = (struct chaos_vcpu){ CHAOS_VCPU_OFFLINE, raw.cpu, raw.cpu_time,
				     cpumap_describe(hard, cpus), cpumap_describe(soft, cpus) };
	if (raw.online && raw.running)
		vcpu->state = CHAOS_VCPU_RUNNING;
	else if (raw.online)
		vcpu->state = raw.blocked ? CHAOS_VCPU_BLOCKED : CHAOS_VCPU_RUNNABLE;
	return vcpu->hard && vcpu->soft ? 0 : -1;
}
