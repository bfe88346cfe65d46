// SPDX-License-Identifier: BSD-2-Clause
/* Xen's CPU pools, and their schedulers' parameters. */
#include "base/vector.h"
#include "store/xenstore/cpupools.h"

struct chaos_cpupool {
	struct chaos_host *host;
	struct cpupool xen;
	struct cpupool_name name;
	uint32_t parameters[CPUPOOL_PARAMETERS];
};

/* Returns -1 with errno. */
static int add_pool(struct vector *list, struct chaos_host *host, const struct cpupool *xen)
{
	struct chaos_cpupool *pool = malloc(sizeof(*pool));

	if (!pool || vector_add(list, &pool, sizeof(void *))) {
		free(pool);
		return -1;
	}
	*pool = (struct chaos_cpupool){ host, *xen, .name = cpupool_name(host, xen->id) };
	return cpupool_read_parameters(host, xen, pool->parameters);
}

/* There is always the first. */
struct chaos_cpupool **chaos_cpupool_list(struct chaos_host *host, struct chaos_error *error)
{
	struct vector list = { 0 };
	struct cpupool xen;
	int found;

	for (uint32_t id = 0; (found = cpupool_next(host, id, &xen)) > 0; id = xen.id + 1)
		if (add_pool(&list, host, &xen))
			break;
	if (!found && list.items)
		return list.items;
	error_errno(error, "cannot ask Xen about its CPU pools");
	chaos_cpupool_list_free(list.items);
	return NULL;
}

void chaos_cpupool_list_free(struct chaos_cpupool **pools)
{
	for (size_t i = 0; pools && pools[i]; i++)
		free(pools[i]);
	free(pools);
}

uint32_t chaos_cpupool_id(const struct chaos_cpupool *pool)
{
	return pool->xen.id;
}

const char *chaos_cpupool_name(const struct chaos_cpupool *pool)
{
	return pool->name.text;
}

const char *chaos_cpupool_scheduler(const struct chaos_cpupool *pool)
{
	return cpupool_scheduler(&pool->xen);
}

int64_t chaos_cpupool_parameter(const struct chaos_cpupool *pool,
				enum chaos_cpupool_parameter parameter)
{
	if (parameter >= CPUPOOL_PARAMETERS || pool->parameters[parameter] == CHAOS_UNCHANGED)
		return -1;
	return pool->parameters[parameter];
}

int chaos_cpupool_tune(const struct chaos_cpupool *pool, uint32_t ratelimit_us,
		       uint32_t timeslice_ms, uint32_t migration_delay_us,
		       struct chaos_error *error)
{
	const uint32_t wanted[] = { ratelimit_us, timeslice_ms, migration_delay_us };
	uint32_t values[CPUPOOL_PARAMETERS];

	if (cpupool_read_parameters(pool->host, &pool->xen, values))
		return error_errno(error, "cannot ask Xen about CPU pool %s", pool->name.text);
	for (int i = 0; i < CPUPOOL_PARAMETERS; i++) {
		if (wanted[i] == CHAOS_UNCHANGED)
			continue;
		if (values[i] == CHAOS_UNCHANGED)
			return error_unsupported(error, "the %s scheduler has no such parameter",
						 cpupool_scheduler(&pool->xen));
		values[i] = wanted[i];
	}
	if (!cpupool_write_parameters(pool->host, &pool->xen, values))
		return 0;
	if (errno != EINVAL)
		return error_errno(error, "cannot tune CPU pool %s", pool->name.text);
	return error_invalid(error, "the rate limit must be 0 or from 100 to 500000 us%s",
			     values[CHAOS_CPUPOOL_TIMESLICE_MS] == CHAOS_UNCHANGED ?
				     "" :
				     " and fit in a time slice of 1 to 1000 ms, and the migration "
				     "delay at most 100000 us");
}
