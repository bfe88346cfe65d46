// SPDX-License-Identifier: BSD-2-Clause
#include "store/xenstore/cpupools.h"

#include <sys/param.h>

#include "store/xenstore/foreign.h"

struct cpupool_name cpupool_name(struct chaos_host *host, uint32_t id)
{
	struct cpupool_name name;

	guard(&host->foreign->lock);
	if (!xenstore_read(&host->foreign->link, xenstore_path("/local/pool/%u/name", id).text,
			   name.text, sizeof(name.text)) ||
	    config_check_cpupool(name.text, NULL) || cpupool_is_number(name.text))
		snprintf(name.text, sizeof(name.text), id ? "%u" : "Pool-%u", id);
	return name;
}

static int missing(int found, const char *name, const char *hint, struct chaos_error *error)
{
	if (found < 0)
		return error_errno(error, "cannot ask Xen about its CPU pools");
	return error_set(error, CHAOS_ERROR_NOT_FOUND, "this host has no CPU pool \"%.100s\"%s",
			 name, hint);
}

int cpupool_get(struct chaos_host *host, uint32_t id, struct cpupool *pool,
		struct chaos_error *error)
{
	int found = cpupool_next(host, id, pool);

	return found > 0 && pool->id == id ? 0 : missing(found, formatted("%u", id), "", error);
}

int cpupool_find(struct chaos_host *host, const char *name, struct cpupool *pool,
		 struct chaos_error *error)
{
	int found;

	if (cpupool_is_number(name))
		return cpupool_get(host, MIN(strtoul(name, NULL, 10), UINT32_MAX), pool, error);
	for (uint32_t id = 0; (found = cpupool_next(host, id, pool)) > 0; id = pool->id + 1)
		if (!strcmp(cpupool_name(host, pool->id).text, name))
			return 0;
	return missing(found, name,
		       " (see \"xl cpupool-list\"; without xenstored, give the pool's number)",
		       error);
}

int cpupool_check_shares(struct chaos_host *host, const struct cpupool *pool,
			 struct chaos_error *error)
{
	if (cpupool_has_shares(pool))
		return 0;
	return error_unsupported(
		error,
		"CPU pool %s has the %s scheduler, and a weight or a cap needs credit2 or credit",
		cpupool_name(host, pool->id).text, cpupool_scheduler(pool));
}
