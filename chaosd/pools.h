/* SPDX-License-Identifier: BSD-2-Clause */
/* The pools of shells, as the rest of chaosd uses them. Any thread may call these. */
#ifndef CHAOSD_POOLS_H
#define CHAOSD_POOLS_H

#include "chaosd.h"

#define POOL_SHELLS_MAX 16384

struct pools;

struct pool_status {
	uint32_t target;
	uint32_t ready;
	uint64_t hits;
	char failure[256]; /* or empty */
};

struct pool_report {
	struct pool_status status;
	char *config; /* as text, or NULL for want of memory. The caller frees it */
};

/* Bring back the pools that the last chaosd kept, and start refilling. */
struct pools *pools_start(struct chaos_host *host, struct chaos_error *error);
/* Stop building shells, which also ends a pools_add() that is under way. */
void pools_interrupt(struct pools *pools);
/* Destroy the shells, and free everything. The next chaosd builds them again. */
void pools_stop(struct pools *pools);

/* As chaos_pool_add() and chaos_pool_remove(). The request has the config, its files and a way to
 * cancel. A failed add changes nothing. */
int pools_add(struct pools *pools, struct start *request, uint64_t count,
	      struct chaos_error *error);
int pools_remove(struct pools *pools, const struct chaos_config *config, struct chaos_error *error);
size_t pools_report(struct pools *pools, struct pool_report reports[POOLS_MAX]);

/* The yield_shells of struct chaos_host. */
bool pools_yield(struct pools *pools, uint64_t pages, uint64_t nodes);
/* Drop a shell that another toolstack destroyed. */
void pools_domain_destroyed(struct pools *pools, uint32_t domid);

#endif
