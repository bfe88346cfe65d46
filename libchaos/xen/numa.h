/* SPDX-License-Identifier: BSD-2-Clause */
/* The host's NUMA nodes, and choosing among them. A set of nodes has a bit for each. */
#ifndef XEN_NUMA_H
#define XEN_NUMA_H

#include "base/host.h"
#include "config/config.h"

#define NUMA_ALL_NODES UINT64_MAX

/* What one domain could have of each node. */
struct numa_survey {
	uint64_t nodes; /* those that it may run on, or none on a host with only one */
	uint64_t free_pages[CONFIG_NODES_MAX];
	uint32_t cpu_count[CONFIG_NODES_MAX];
	struct config_topology topology;
};

int numa_topology(struct chaos_host *host, struct config_topology *topology,
		  struct chaos_error *error);
int numa_survey(struct chaos_host *host, const struct chaos_config *config, uint32_t cpupool,
		struct numa_survey *survey, struct chaos_error *error);
/* The nodes that a guest's memory may lie on, going by its affinities and its CPU pool. */
uint64_t numa_allowed_nodes(struct chaos_host *host, const struct chaos_config *config,
			    uint32_t cpupool);
/* Claims are not by node, so they are not taken off. 0 if Xen cannot be asked. */
uint64_t numa_free_pages(struct chaos_host *host, uint64_t nodes);

/* Of these nodes, the one with the most free memory. There must be one. */
uint32_t numa_emptiest(const struct numa_survey *survey, uint64_t nodes);
/* The fewest and emptiest nodes that have room for a domain, or else all that it may run on. */
uint64_t numa_choose(const struct numa_survey *survey, uint64_t pages, uint32_t vcpus);
/* The CPUs of these nodes. */
struct config_cpus numa_cpus(const struct numa_survey *survey, uint64_t nodes);

#endif
