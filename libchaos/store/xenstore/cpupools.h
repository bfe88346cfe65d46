/* SPDX-License-Identifier: BSD-2-Clause */
/* The names of Xen's CPU pools, which xl keeps in XenStore. */
#ifndef STORE_XENSTORE_CPUPOOLS_H
#define STORE_XENSTORE_CPUPOOLS_H

#include <string.h>

#include "config/config.h"
#include "xen/scheduler.h"

struct cpupool_name {
	char text[CONFIG_CPUPOOL_MAX + 1];
};

/* Its name or, with none that a config could hold, its number. The first is then "Pool-0". */
struct cpupool_name cpupool_name(struct chaos_host *host, uint32_t id);
/* By its name or its number, or with "" the first. */
int cpupool_find(struct chaos_host *host, const char *name, struct cpupool *pool,
		 struct chaos_error *error);
int cpupool_get(struct chaos_host *host, uint32_t id, struct cpupool *pool,
		struct chaos_error *error);
/* Refuse a pool whose scheduler has no weights and caps. */
int cpupool_check_shares(struct chaos_host *host, const struct cpupool *pool,
			 struct chaos_error *error);

static inline bool cpupool_is_number(const char *name)
{
	return !name[strspn(name, "0123456789")];
}

#endif
