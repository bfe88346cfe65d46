// SPDX-License-Identifier: BSD-2-Clause
/* Adding, resizing and removing pools. The request's own thread builds and destroys the shells. */
#include <stdlib.h>

#include "base/error.h"
#include "base/system.h"
#include "device/plug.h"
#include "device/vif.h"
#include "guest/check.h"
#include "pool.h"
#include "thread.h"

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
	char *text;

	if (pool)
		return pool;
	if (pools->count == POOLS_MAX) {
		error_set(error, CHAOS_ERROR_INVALID,
			  "there are already %d pools, which is the limit", POOLS_MAX);
		return NULL;
	}
	text = config_format(config, error);
	pool = text ? pool_new(config_parse(text, "the pool", NULL, error), error) : NULL;
	free(text);
	if (pool) {
		TAILQ_INSERT_TAIL(&pools->list, pool, link);
		pools->count++;
	}
	return pool;
}

static int baked_flavour(const char *name, struct flavour *flavour, struct chaos_error *error)
{
	struct baked baked = { name, .folder = shelf_hold(name, error) };
	int result = baked.folder < 0 ? -1 : manifest_read(&baked, error);

	if (!result)
		*flavour = flavour_of(baked.config);
	manifest_release(&baked);
	close_fd(&baked.folder);
	return result;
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

static int fill(struct pools *pools, struct pool *pool, uint32_t count, struct chaos_error *error)
{
	uint32_t missing = count > pool->status.ready ? count - pool->status.ready : 0;
	struct flavour flavour = flavour_of(pool->config);

	/* A baked shell has its image's size, whatever its copy is to grow to. */
	if (pool->config->baked && baked_flavour(pool->config->baked, &flavour, error))
		return -1;
	if (make_room(pools, &flavour, missing, error))
		return -1;
	/* Shells that are taken meanwhile count as made, or a busy pool would never be done. */
	for (; missing; missing--) {
		while (monotonic_ms() < pools->resume_ms)
			wait_until(&pools->built, &pools->lock, pools->resume_ms);
		if (pools->stopping)
			return error_set(error, CHAOS_ERROR_UNAVAILABLE, "chaosd is stopping");
		if (refill_one(pools, pool, error))
			return -1;
	}
	return pool_file_write(pools->host->run, pool, count, error);
}

static int resize(struct pools *pools, const struct chaos_config *config, struct image *image,
		  uint32_t count, struct chaos_error *error)
{
	struct pool *pool = find_or_make(pools, config, error);
	uint32_t before;
	int result;

	if (!pool)
		return -1;
	hold(pools, pool);
	if (image)
		pool_set_image(pools, pool, image);
	before = pool->status.target;
	pool->status.target = count;
	result = fill(pools, pool, count, error);
	settle(pools, pool, result ? before : count);
	return result;
}

static int check_bridges(struct chaos_host *host, const struct chaos_config *config,
			 struct chaos_error *error)
{
	for (uint32_t i = 0; i < config->vif_count; i++) {
		struct config_vif vif = config->vifs[i];

		/* A shell's vif has no name of its own yet. */
		vif.vifname[0] = '\0';
		if (vif.script == CONFIG_VIF_BRIDGE && vif_check(&vif, error))
			return -1;
	}
	return config->vif_count ? plug_check_daemon(host, error) : 0;
}

int pools_add(struct pools *pools, const struct chaos_config *config,
	      const struct image_files *files, uint32_t count, struct chaos_error *error)
{
	struct image *image = NULL;
	int result = -1;

	if (!count || count > POOL_SHELLS_MAX)
		return error_set(error, CHAOS_ERROR_INVALID, "a pool holds from 1 to %d shells",
				 POOL_SHELLS_MAX);
	if (check_pool_config(config, error) ||
	    ((config->kernel || config->baked) && check_bridges(pools->host, config, error)))
		return -1;
	if (config->kernel) {
		image = image_get(pools->host, files, config, error);
		if (!image)
			return -1;
	}
	if (!image || check_store(pools->host, config, image, false, error)) {
		pthread_mutex_lock(&pools->admin_lock);
		pthread_mutex_lock(&pools->lock);
		result = resize(pools, config, image, count, error);
		pthread_mutex_unlock(&pools->lock);
		pthread_mutex_unlock(&pools->admin_lock);
	}
	image_release(pools->host, image);
	return result;
}

int pools_remove(struct pools *pools, const struct chaos_config *config, struct chaos_error *error)
{
	struct pool *pool;
	int result = 0;

	pthread_mutex_lock(&pools->admin_lock);
	pthread_mutex_lock(&pools->lock);
	pool = (config->baked ? pool_find_baked : pool_find)(pools, config);
	if (pool) {
		hold(pools, pool);
		settle(pools, pool, 0);
	} else {
		result = error_set(error, CHAOS_ERROR_NOT_FOUND,
				   "there is no pool for this config (see \"chaos pool list\")");
	}
	pthread_mutex_unlock(&pools->lock);
	pthread_mutex_unlock(&pools->admin_lock);
	return result;
}
