// SPDX-License-Identifier: BSD-2-Clause
#include "guest/placement.h"

#include "xen/dying.h"
#include "xen/numa.h"

/* A node that idle shells could leave to the guest, which they then have done, or 0. */
static uint64_t clear_a_node(struct chaos_host *host, const struct numa_survey *survey,
			     uint64_t pages, uint32_t vcpus)
{
	for (uint64_t left = survey->nodes; left;) {
		uint32_t node = numa_emptiest(survey, left);

		if (survey->cpu_count[node] >= vcpus &&
		    host->yield_shells(host->pools, pages, 1ULL << node))
			return 1ULL << node;
		left &= ~(1ULL << node);
	}
	return 0;
}

static uint64_t choose_nodes(struct chaos_host *host, const struct numa_survey *survey,
			     uint64_t pages, uint32_t vcpus, enum room_user user)
{
	uint64_t nodes = numa_choose(survey, pages, vcpus);
	bool is_one = !(nodes & (nodes - 1));

	if (user == ROOM_FOR_SHELL ||
	    (is_one && survey->free_pages[numa_emptiest(survey, nodes)] >= pages))
		return nodes;
	/* Its one node may also be one that it is pinned to, with fewer CPUs than it has vCPUs. */
	return clear_a_node(host, survey, pages, is_one ? 1 : vcpus) ?: nodes;
}

/* Memory that is populated on demand cannot be held to a node. */
static int only_node(struct chaos_host *host, const struct flavour *flavour, uint64_t nodes)
{
	if (nodes & (nodes - 1) ||
	    (flavour->type == CONFIG_PVH && flavour->memory_mib < flavour->maxmem_mib) ||
	    numa_free_pages(host, nodes) < domain_pages_to_build(flavour, 1))
		return -1;
	return __builtin_ctzll(nodes);
}

/* Xen does not say on which node a dying domain's pages lie. */
static int survey_nodes(struct chaos_host *host, const struct chaos_config *config,
			const struct shell_plan *plan, struct numa_survey *survey,
			struct chaos_error *error)
{
	uint64_t pages = domain_pages_to_build(&plan->flavour, 1);

	if (numa_survey(host, config, plan->cpupool, survey, error))
		return -1;
	if (!survey->nodes ||
	    survey->free_pages[numa_emptiest(survey, plan->nodes ?: survey->nodes)] >= pages)
		return 0;
	dying_make_room(host, DYING_ALL_PAGES);
	return numa_survey(host, config, plan->cpupool, survey, error);
}

int placement_choose(struct chaos_host *host, const struct chaos_config *config,
		     const struct shell_plan *plan, struct placement *placement,
		     struct chaos_error *error)
{
	const struct flavour *flavour = &plan->flavour;
	struct numa_survey survey;

	placement->nodes = 0;
	placement->only_node = -1;
	if (room_make_for(host, flavour, 1, plan->user, error) ||
	    survey_nodes(host, config, plan, &survey, error))
		return -1;
	if (!survey.nodes)
		return 0;
	if (plan->nodes)
		placement->nodes = plan->nodes;
	/* vCPUs that are pinned one by one to several nodes each want memory near them. */
	else if (config->cpus.count && !config->cpus.is_shared &&
		 config->cpus.count == flavour->vcpus && survey.nodes & (survey.nodes - 1))
		placement->nodes = survey.nodes;
	else
		placement->nodes = choose_nodes(host, &survey, domain_pages_to_build(flavour, 1),
						flavour->vcpus, plan->user);
	placement->only_node = only_node(host, flavour, placement->nodes);
	placement->cpus = numa_cpus(&survey, placement->nodes);
	return 0;
}
