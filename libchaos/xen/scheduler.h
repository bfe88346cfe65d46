/* SPDX-License-Identifier: BSD-2-Clause */
/* Xen's CPU pools, and what their schedulers give a domain. Each int is -1 with errno on failure.
 */
#ifndef XEN_SCHEDULER_H
#define XEN_SCHEDULER_H

#include "base/host.h"

struct cpupool {
	uint32_t id;
	uint32_t scheduler; /* one of XEN_SCHEDULER_* */
	bool has_cpus;
};

/* The pool with the lowest id from `from` on. Returns 1, or 0 if there is none. */
int cpupool_next(struct chaos_host *host, uint32_t from, struct cpupool *pool);
/* Such as "credit2". */
const char *cpupool_scheduler(const struct cpupool *pool);
/* Only the two Credit schedulers have weights and caps. */
bool cpupool_has_shares(const struct cpupool *pool);
/* This resets the domain's share and both its affinities. */
int cpupool_admit(struct chaos_host *host, uint32_t id, uint32_t domid);

/* By enum chaos_cpupool_parameter, with CHAOS_UNCHANGED for one that the scheduler lacks. */
#define CPUPOOL_PARAMETERS (CHAOS_CPUPOOL_MIGRATION_DELAY_US + 1)
int cpupool_read_parameters(struct chaos_host *host, const struct cpupool *pool,
			    uint32_t parameters[CPUPOOL_PARAMETERS]);
int cpupool_write_parameters(struct chaos_host *host, const struct cpupool *pool,
			     const uint32_t parameters[CPUPOOL_PARAMETERS]);

struct share {
	uint32_t weight; /* 0 under a scheduler that has none */
	uint32_t cap; /* in hundredths of a CPU, or 0 */
};

/* `pool` is the domain's. */
int share_read(struct chaos_host *host, const struct cpupool *pool, uint32_t domid,
	       struct share *share);
int share_write(struct chaos_host *host, const struct cpupool *pool, uint32_t domid,
		const struct share *share);

#endif
