// SPDX-License-Identifier: BSD-2-Clause
#include "xen/numa.h"

#include <string.h>
#include <sys/param.h>
#include <xenctrl.h>

#define DMA_BITS_MAX 32

int numa_topology(struct chaos_host *host, struct config_topology *topology,
		  struct chaos_error *error)
{
	int known = xc_get_max_cpus(host->xen);
	unsigned int count = known < CONFIG_CPUS_MAX ? known : CONFIG_CPUS_MAX;
	cleanup_free xc_cputopo_t *cpus = known > 0 ? allocate(count * sizeof(*cpus), NULL) : NULL;

	memset(topology->node_of, CONFIG_NO_NODE, sizeof(topology->node_of));
	if (!cpus || xc_cputopoinfo(host->xen, &count, cpus))
		return error_errno(error, "cannot ask Xen about its CPUs");
	for (unsigned int cpu = 0; cpu < count; cpu++)
		if (cpus[cpu].node < CONFIG_NODES_MAX)
			topology->node_of[cpu] = cpus[cpu].node;
	return 0;
}

/*
 * With several nodes, Xen keeps the lowest quarter of the first for DMA, rounded up to a power of
 * two and at most 4 GiB. It takes from every other node before it takes from there.
 */
static int leave_out_dma_zone(struct chaos_host *host, xc_meminfo_t *first)
{
	int bits = 1;

	while (bits < DMA_BITS_MAX && 1ULL << bits < first->memsize / 4)
		bits++;
	return xc_availheap(host->xen, bits + 1, 0, 0, &first->memfree);
}

/* Returns how many nodes there are, or -1. */
static int read_free_pages(struct chaos_host *host, uint64_t pages[CONFIG_NODES_MAX])
{
	xc_meminfo_t memory[CONFIG_NODES_MAX];
	unsigned int count = CONFIG_NODES_MAX;

	if (xc_numainfo(host->xen, &count, memory, NULL) ||
	    (count > 1 && leave_out_dma_zone(host, &memory[0])))
		return -1;
	for (unsigned int node = 0; node < CONFIG_NODES_MAX; node++)
		pages[node] = node < count && memory[node].memfree != XEN_INVALID_MEM_SZ ?
				      memory[node].memfree / XC_PAGE_SIZE :
				      0;
	return (int)count;
}

/* The CPUs that a vCPU may use or, if it prefers some of them, those. */
static struct config_cpus home_of(const struct chaos_config *config, uint32_t vcpu,
				  const struct config_topology *topology)
{
	const struct config_cpus *hard = config_cpus_of(&config->cpus, vcpu);
	const struct config_cpus *soft = config_cpus_of(&config->cpus_soft, vcpu);
	struct config_cpus allowed = { 0 }, preferred;
	bool overlap = false;

	if (hard)
		allowed = config_cpus_on_host(hard, topology);
	else
		memset(allowed.bits, 0xff, sizeof(allowed.bits));
	if (!soft)
		return allowed;
	preferred = config_cpus_on_host(soft, topology);
	for (size_t i = 0; i < sizeof(preferred.bits); i++) {
		preferred.bits[i] &= allowed.bits[i];
		overlap |= preferred.bits[i];
	}
	return overlap ? preferred : allowed;
}

/* Those of all its vCPUs. */
static struct config_cpus usable_cpus(const struct chaos_config *config,
				      const struct config_topology *topology)
{
	struct config_cpus usable = { 0 };

	for (uint32_t vcpu = 0; vcpu < (config->maxvcpus ?: 1); vcpu++) {
		const struct config_cpus own = home_of(config, vcpu, topology);

		for (size_t i = 0; i < sizeof(own.bits); i++)
			usable.bits[i] |= own.bits[i];
	}
	return usable;
}

/* A CPU pool also leaves out the CPUs that are offline. */
static int count_cpus(struct chaos_host *host, const struct chaos_config *config, uint32_t cpupool,
		      struct numa_survey *survey, struct chaos_error *error)
{
	const struct config_cpus usable = usable_cpus(config, &survey->topology);
	xc_cpupoolinfo_t *pool = xc_cpupool_getinfo(host->xen, cpupool);

	if (!pool)
		return error_errno(error, "cannot ask Xen about its CPUs");
	for (uint32_t cpu = 0; cpu < CONFIG_CPUS_MAX; cpu++) {
		uint32_t node = survey->topology.node_of[cpu];

		if (node == CONFIG_NO_NODE || isclr(pool->cpumap, cpu) || isclr(usable.bits, cpu))
			continue;
		survey->nodes |= 1ULL << node;
		survey->cpu_count[node]++;
	}
	xc_cpupool_infofree(host->xen, pool);
	return 0;
}

int numa_survey(struct chaos_host *host, const struct chaos_config *config, uint32_t cpupool,
		struct numa_survey *survey, struct chaos_error *error)
{
	int count = read_free_pages(host, survey->free_pages);

	survey->nodes = 0;
	memset(survey->cpu_count, 0, sizeof(survey->cpu_count));
	if (count < 0)
		return error_errno(error, "cannot ask Xen about its NUMA nodes");
	if (count <= 1)
		return 0;
	if (numa_topology(host, &survey->topology, error))
		return -1;
	return count_cpus(host, config, cpupool, survey, error);
}

uint64_t numa_allowed_nodes(struct chaos_host *host, const struct chaos_config *config,
			    uint32_t cpupool)
{
	struct numa_survey survey;

	if (!(config->cpus.count || config->cpus_soft.count || cpupool) ||
	    numa_survey(host, config, cpupool, &survey, NULL) || !survey.nodes)
		return NUMA_ALL_NODES;
	return survey.nodes;
}

uint64_t numa_free_pages(struct chaos_host *host, uint64_t nodes)
{
	uint64_t pages[CONFIG_NODES_MAX], sum = 0;
	int count = read_free_pages(host, pages);

	for (int node = 0; node < count; node++)
		sum += nodes >> node & 1 ? pages[node] : 0;
	return sum;
}

uint32_t numa_emptiest(const struct numa_survey *survey, uint64_t nodes)
{
	uint32_t best = __builtin_ctzll(nodes);

	for (uint32_t node = best + 1; node < CONFIG_NODES_MAX; node++)
		if (nodes >> node & 1 && survey->free_pages[node] > survey->free_pages[best])
			best = node;
	return best;
}

/* xl also counts the vCPUs on each node, which would take a look at every guest. */
uint64_t numa_choose(const struct numa_survey *survey, uint64_t pages, uint32_t vcpus)
{
	uint64_t chosen = 0, roomy = 0, free_pages = 0;
	uint32_t cpus = 0;

	for (uint32_t node = 0; node < CONFIG_NODES_MAX; node++)
		if (survey->cpu_count[node] >= vcpus && survey->free_pages[node] >= pages)
			roomy |= 1ULL << node;
	if (roomy)
		return 1ULL << numa_emptiest(survey, roomy);
	while (chosen != survey->nodes && (free_pages < pages || cpus < vcpus)) {
		uint32_t node = numa_emptiest(survey, survey->nodes & ~chosen);

		chosen |= 1ULL << node;
		free_pages += survey->free_pages[node];
		cpus += survey->cpu_count[node];
	}
	return chosen;
}

struct config_cpus numa_cpus(const struct numa_survey *survey, uint64_t nodes)
{
	struct config_cpus cpus = { 0 };

	for (uint32_t cpu = 0; cpu < CONFIG_CPUS_MAX; cpu++) {
		uint32_t node = survey->topology.node_of[cpu];

		if (node != CONFIG_NO_NODE && nodes >> node & 1)
			setbit(cpus.bits, cpu);
	}
	return cpus;
}
