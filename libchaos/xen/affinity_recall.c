// SPDX-License-Identifier: BSD-2-Clause
/* Bringing a config up to date with the affinities that Xen has, whoever has set them. */
#include <string.h>
#include <sys/param.h>
#include <xenctrl.h>

#include "xen/affinity.h"
#include "xen/numa.h"

struct recall {
	struct chaos_host *host;
	uint32_t domid;
	uint32_t chosen;
	uint32_t cpus; /* one more than the host's highest */
	struct config_topology topology;
};

static struct config_cpus all_cpus(void)
{
	struct config_cpus all = { .all = true };

	memset(all.bits, 0xff, sizeof(all.bits));
	return all;
}

static bool agree(const struct recall *recall, const struct config_cpus *a,
		  const struct config_cpus *b)
{
	for (uint32_t cpu = 0; cpu < recall->cpus; cpu++)
		if (!isset(a->bits, cpu) != !isset(b->bits, cpu))
			return false;
	return true;
}

/* Returns -1 with errno. */
static int read_set(const struct recall *recall, uint32_t vcpu, bool is_soft,
		    struct config_cpus *set)
{
	xc_interface *xen = recall->host->xen;
	cleanup_free xc_cpumap_t hard = xc_cpumap_alloc(xen);
	cleanup_free xc_cpumap_t soft = xc_cpumap_alloc(xen);
	const struct config_cpus all = all_cpus();

	if (!hard || !soft ||
	    xc_vcpu_getaffinity(xen, recall->domid, vcpu, hard, soft,
				XEN_VCPUAFFINITY_HARD | XEN_VCPUAFFINITY_SOFT))
		return -1;
	*set = (struct config_cpus){ 0 };
	for (uint32_t cpu = 0; cpu < recall->cpus; cpu++)
		if (isset(is_soft ? soft : hard, cpu))
			setbit(set->bits, cpu);
	if (agree(recall, set, &all))
		*set = all;
	return 0;
}

/* A domain is placed by having it prefer whole nodes. */
static bool is_placement(const struct recall *recall, const struct config_cpus *set)
{
	uint64_t with = 0, without = 0;

	for (uint32_t cpu = 0; cpu < recall->cpus; cpu++)
		if (recall->topology.node_of[cpu] != CONFIG_NO_NODE)
			*(isset(set->bits, cpu) ? &with : &without) |=
				1ULL << recall->topology.node_of[cpu];
	return !(with & without);
}

/* A set that still holds stays as it was written, with its nodes and other hosts' CPUs. */
static int recall_kind(const struct recall *recall, struct chaos_config *config,
		       struct config_affinity *affinity, struct chaos_error *error)
{
	cleanup_free struct config_cpus *sets = allocate(config->maxvcpus * sizeof(*sets), error);
	bool is_soft = affinity == &config->cpus_soft, has_changed = false;

	for (uint32_t vcpu = 0; sets && vcpu < config->maxvcpus; vcpu++) {
		const struct config_cpus *written = config_cpus_of(affinity, vcpu);
		bool is_chosen =
			written || recall->chosen == vcpu || recall->chosen == CHAOS_ALL_VCPUS;
		struct config_cpus actual, expected;

		sets[vcpu] = written ? *written : all_cpus();
		expected = config_cpus_on_host(&sets[vcpu], &recall->topology);
		if (read_set(recall, vcpu, is_soft, &actual))
			return error_errno(error, "cannot read the affinity of vCPU %u", vcpu);
		if (agree(recall, &actual, &expected) ||
		    agree(recall, &actual, &(struct config_cpus){ 0 }) ||
		    (is_soft && !is_chosen && is_placement(recall, &actual)))
			continue;
		sets[vcpu] = actual;
		has_changed = true;
	}
	if (!sets || (has_changed && config_set_affinity(config, affinity, sets, error)))
		return -1;
	return has_changed;
}

int affinity_recall(struct chaos_host *host, struct chaos_config *config, uint32_t domid,
		    uint32_t chosen, struct chaos_error *error)
{
	struct recall recall = { host, domid, chosen,
				 .cpus = MIN(xc_get_max_cpus(host->xen), CONFIG_CPUS_MAX) };
	int hard, soft;

	if (numa_topology(host, &recall.topology, error))
		return -1;
	hard = recall_kind(&recall, config, &config->cpus, error);
	soft = hard < 0 ? -1 : recall_kind(&recall, config, &config->cpus_soft, error);
	return soft < 0 ? -1 : hard || soft;
}
