/* SPDX-License-Identifier: BSD-2-Clause */
/* Which host CPUs a domain's vCPUs run on. */
#ifndef XEN_AFFINITY_H
#define XEN_AFFINITY_H

#include "base/host.h"
#include "config/config.h"

/* Have all its vCPUs prefer these CPUs. Xen then takes its memory from their nodes. */
int affinity_prefer(struct chaos_host *host, uint32_t domid, uint32_t vcpus,
		    const struct config_cpus *cpus, struct chaos_error *error);
/* Give them the config's "cpus" and "cpus_soft". */
int affinity_pin(struct chaos_host *host, const struct chaos_config *config, uint32_t domid,
		 struct chaos_error *error);

#define AFFINITY_NONE_CHOSEN (CHAOS_ALL_VCPUS - 1)

/*
 * The reverse. Returns 1 if the config has changed, 0 if not, and -1. A soft affinity that may be
 * NUMA placement's counts only for the vCPU that is `chosen`, or CHAOS_ALL_VCPUS.
 */
int affinity_recall(struct chaos_host *host, struct chaos_config *config, uint32_t domid,
		    uint32_t chosen, struct chaos_error *error);

/* As chaos_vcpu_pin(), for one vCPU that exists. */
int affinity_set(struct chaos_host *host, uint32_t domid, uint32_t vcpu, const char *hard,
		 const char *soft, struct chaos_error *error);

struct chaos_vcpu {
	enum chaos_vcpu_state state;
	uint32_t cpu;
	uint64_t cpu_ns;
	char *hard, *soft; /* the caller frees them, also after a failure */
};

/* Returns -1 with errno. */
int affinity_read_vcpu(struct chaos_host *host, uint32_t domid, uint32_t id,
		       struct chaos_vcpu *vcpu);

#endif
