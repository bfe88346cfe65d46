/* SPDX-License-Identifier: BSD-2-Clause */
/* Where on the host a new domain goes. */
#ifndef GUEST_PLACEMENT_H
#define GUEST_PLACEMENT_H

#include "guest/shell.h"

struct placement {
	uint64_t nodes; /* a bit for each NUMA node, or 0 on a host with only one */
	struct config_cpus cpus; /* theirs */
	/* The one that had room, or -1. Xen would rather use another than scrub pages on it. */
	int only_node;
};

/* Find room for the plan's domain, on nodes that the config's "cpus" lets it run on. */
int placement_choose(struct chaos_host *host, const struct chaos_config *config,
		     const struct shell_plan *plan, struct placement *placement,
		     struct chaos_error *error);

#endif
