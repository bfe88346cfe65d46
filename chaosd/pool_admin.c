// SPDX-License-Identifier: BSD-2-Clause
/* Adding, resizing and removing pools. The request's own thread builds and destroys the shells. */
#include "pool.h"

/* Everything static here needs both locks, and may drop the inner one. */

static void hold(struct pools *pools, struct pool *pool)
{
	pool->held = true;
	while (pool->building)
		pthread_cond_wait(&pools->built, &pools->lock);
}

/* Let go of a pool, with this many shells from now on. 0 removes it. */
static void settle(struct pools *pools, struct pool *pool, uint32_t target)
{
	struct shell_list spare = TAILQ_HEAD_INITIALIZER(spare);

	pool_shed(pool, target, &spare);
	pool->status.target = target;
	pool->held = false;
	if (!target) {
		pool_file_remove(pools->host->run, pool);
		pool_free(pools, pool);
	}
	pthread_cond_signal(&pools->wanted);
	refill_discard(pools, &spare);
}

static struct pool *find_or_make(struct pools *pools, const struct chaos_config *config,
				 struct chaos_error *error)
{
	struct pool *pool = pool_find(pools, config);

	if (pool)
		return pool;
	if (pools->count == POOLS_MAX) {
		error_set(error, CHAOS_ERROR_INVALID,
			  "there are already %d pools, which is the limit", POOLS_MAX);
		return NULL;
	}
	pool = pool_new(config_copy(config, error), error);
	if (pool) {
		TAILQ_INSERT_TAIL(&pools->list, pool, link);
		pools->count++;
	}
	return pool;
}

/* Ballooning Dom0 down takes a while, in which creates must go on. */
static int make_room(struct pools *pools, const struct flavour *flavour, uint32_t count,
		     struct chaos_error *error)
{
	int result;

	pthread_mutex_unlock(&pools->lock);
	result = room_make_for(pools->host, flavour, count, ROOM_FOR_SHELL, error);
	pthread_mutex_lock(&pools->lock);
	return result;
}

static int fill(struct pools *pools, struct pool *pool, const struct start *request, uint32_t count,
		struct chaos_error *error)
{
	uint32_t missing = count > pool->status.ready ? count - pool->status.ready : 0;

	if (make_room(pools, &request->plan.flavour, missing, error))
		return -1;
	/* Shells that are taken meanwhile count as made, or a busy pool would never be done. */
	for (; missing; missing--) {
		while (monotonic_ms() < pools->resume_ms)
			wait_until(&pools->built, &pools->lock, pools->resume_ms);
		if (pools->stopping)
			return error_set(error, CHAOS_ERROR_UNAVAILABLE, "chaosd is stopping");
		if (request->progress(request->context, 0, 0))
			return error_set(error, CHAOS_ERROR_CANCELLED, "interrupted");
		if (refill_one(pools, pool, error))
			return -1;
	}
	return pool_file_write(pools->host->run, pool, count, error);
}

static int resize(struct pools *pools, const struct start *request, uint32_t count,
		  struct chaos_error *error)
{
	struct pool *pool = find_or_make(pools, request->config, error);
	uint32_t before;
	int result;

	if (!pool)
		return -1;
	hold(pools, pool);
	if (request->kernel)
		pool_set_kernel(pools, pool, request->kernel);
	before = pool->status.target;
	pool->status.target = count;
	result = fill(pools, pool, request, count, error);
	settle(pools, pool, result ? before : count);
	return result;
}

int pools_add(struct pools *pools, struct start *request, uint64_t count, struct chaos_error *error)
{
	int result;

	if (!count || count > POOL_SHELLS_MAX)
		return error_set(error, CHAOS_ERROR_INVALID, "a pool holds from 1 to %d shells",
				 POOL_SHELLS_MAX);
	request->source = pool_source(request->config);
	request->plan = (struct shell_plan){ flavour_of(request->config), .user = ROOM_FOR_SHELL };
	if (check_pool_config(request->config, error) ||
	    (request->source && start_check(request, error)))
		return -1;
	guard(&pools->admin_lock);
	pthread_mutex_lock(&pools->lock);
	result = resize(pools, request, count, error);
	pthread_mutex_unlock(&pools->lock);
	return result;
}

int pools_remove(struct pools *pools, const struct chaos_config *config, struct chaos_error *error)
{
	struct pool *pool;
	int result = 0;

	guard(&pools->admin_lock);
	pthread_mutex_lock(&pools->lock);
	if (config->baked)
		pool = pool_find_baked(pools, config);
	else
		pool = config->image ? pool_find_container(pools, config) :
				       pool_find(pools, config);
	if (pool) {
		hold(pools, pool);
		settle(pools, pool, 0);
	} else {
		result = error_set(error, CHAOS_ERROR_NOT_FOUND,
				   "there is no pool for this config (see \"chaos pool list\")");
	}
	pthread_mutex_unlock(&pools->lock);
	return result;
}
