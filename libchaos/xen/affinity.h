/* SPDX-License-Identifier: BSD-2-Clause */
/* Which host CPUs a new domain's vCPUs run on. */
#ifndef XEN_AFFINITY_H
#define XEN_AFFINITY_H

#include "config/config.h"
#include "base/host.h"

/* Have all its vCPUs prefer these CPUs. Xen then takes its memory from their nodes. */
int affinity_prefer(struct chaos_host *host, uint32_t domid, uint32_t vcpus,
		    const struct config_cpus *cpus, struct chaos_error *error);
/* Hold them to the config's "cpus". */
int affinity_pin(struct chaos_host *host, const struct chaos_config *config, uint32_t domid,
		 struct chaos_error *error);

#endif
