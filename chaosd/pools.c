// SPDX-License-Identifier: BSD-2-Clause
/* The table of pools, and taking a shell from it. */
#include "metrics.h"
#include "pool.h"

struct pool *pool_new(struct chaos_config *config, struct chaos_error *error)
{
	struct pool *pool = config ? calloc(1, sizeof(*pool)) : NULL;

	if (pool && !uuid_random(pool->id)) {
		pool->config = config;
		TAILQ_INIT(&pool->shells);
		return pool;
	}
	if (config)
		error_errno(error, "cannot make a pool");
	config_free(config);
	free(pool);
	return NULL;
}

void pool_free(struct pools *pools, struct pool *pool)
{
	TAILQ_REMOVE(&pools->list, pool, link);
	pools->count--;
	kernel_release(pools->host, pool->kernel);
	config_free(pool->config);
	free(pool);
}

const struct source *pool_source(const struct chaos_config *config)
{
	return config->kernel || config->baked ? source_of(config) : NULL;
}

static bool same_flavour(const struct chaos_config *a, const struct chaos_config *b)
{
	struct flavour first = flavour_of(a), second = flavour_of(b);

	return flavour_equal(&first, &second);
}

static bool same_path(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

static bool same_paths(const struct chaos_config *a, const struct chaos_config *b)
{
	return same_path(a->kernel, b->kernel) && same_path(a->ramdisk, b->ramdisk);
}

/* Whether the vifs of `a` start with those of `b`. */
static bool has_bridges_of(const struct chaos_config *a, const struct chaos_config *b)
{
	if (a->vif_count < b->vif_count)
		return false;
	for (uint32_t i = 0; i < b->vif_count; i++)
		if (strcmp(a->vifs[i].bridge, b->vifs[i].bridge) != 0 ||
		    strcmp(a->vifs[i].network, b->vifs[i].network) != 0 ||
		    a->vifs[i].isolated != b->vifs[i].isolated)
			return false;
	return true;
}

static bool same_bridges(const struct chaos_config *a, const struct chaos_config *b)
{
	return a->vif_count == b->vif_count && has_bridges_of(a, b);
}

/* Shells that share memory with one tenant's guests are no other's. */
static bool same_copies(const struct chaos_config *a, const struct chaos_config *b)
{
	return same_path(a->baked, b->baked) && !strcmp(a->tenant, b->tenant);
}

static bool describes(const struct chaos_config *config, const struct chaos_config *kept)
{
	/* A baked shell serves a copy of any size. */
	if (config->baked || kept->baked)
		return same_copies(kept, config) && same_bridges(kept, config);
	return same_flavour(kept, config) && same_paths(kept, config) &&
	       (!config->kernel || (kept->store == config->store && same_bridges(kept, config)));
}

static bool image_names_equal(const char *a, const char *b)
{
	char first[IMAGE_NAME_SIZE], second[IMAGE_NAME_SIZE];

	return !strcmp(a, b) || (!image_name_expand(a, first, NULL) &&
				 !image_name_expand(b, second, NULL) && !strcmp(first, second));
}

/* Its image's name may have come to mean another since, so its base says nothing. */
struct pool *pool_find_container(struct pools *pools, const struct chaos_config *config)
{
	struct pool *pool;

	TAILQ_FOREACH(pool, &pools->list, link) {
		const struct chaos_config *kept = pool->config;

		if (kept->image && image_names_equal(kept->image, config->image) &&
		    !strcmp(kept->tenant, config->tenant) && same_flavour(kept, config) &&
		    kept->container.layer_mib == config->container.layer_mib &&
		    same_bridges(kept, config))
			break;
	}
	return pool;
}

struct pool *pool_find_baked(struct pools *pools, const struct chaos_config *config)
{
	struct pool *pool, *best = NULL;

	TAILQ_FOREACH(pool, &pools->list, link) {
		if (same_copies(pool->config, config) && has_bridges_of(pool->config, config) &&
		    (!best || pool->config->vif_count < best->config->vif_count))
			best = pool;
	}
	return best;
}

struct pool *pool_find(struct pools *pools, const struct chaos_config *config)
{
	struct pool *pool;

	TAILQ_FOREACH(pool, &pools->list, link) {
		if (describes(config, pool->config))
			break;
	}
	return pool;
}

struct shell *pool_shell_on(const struct pool *pool, uint64_t nodes)
{
	struct shell *shell;

	TAILQ_FOREACH(shell, &pool->shells, link) {
		if (shell_lies_on(shell, nodes))
			break;
	}
	return shell;
}

void pool_withdraw(struct pool *pool, struct shell *shell)
{
	TAILQ_REMOVE(&pool->shells, shell, link);
	pool->status.ready--;
}

void pool_shed(struct pool *pool, uint32_t keep, struct shell_list *list)
{
	while (pool->status.ready > keep) {
		struct shell *shell = TAILQ_FIRST(&pool->shells);

		pool_withdraw(pool, shell);
		TAILQ_INSERT_TAIL(list, shell, link);
	}
}

void pool_set_kernel(struct pools *pools, struct pool *pool, struct kernel *kernel)
{
	if (pool->kernel == kernel)
		return;
	pool_shed(pool, 0, &pools->stale);
	kernel_release(pools->host, pool->kernel);
	pool->kernel = kernel_hold(pools->host, kernel);
	pool->retry_ms = 0;
	pthread_cond_signal(&pools->wanted);
}

/* How little is left to do to a shell of this pool. 0 means that it cannot be used. */
static int fitness(const struct pool *pool, const struct start *start, uint64_t nodes)
{
	const struct shell *shell = pool_shell_on(pool, nodes);

	if (!shell)
		return 0;
	if (!pool->config->kernel && !pool->config->baked)
		return 1;
	/* A restore writes over the kernel, but leaves other guests their pools. */
	if (start->kernel ? pool->kernel != start->kernel :
			    !same_paths(pool->config, start->config))
		return 0;
	if (store_of(&shell->record.facts) != start->store ||
	    !devices_can_use(start->config, shell->prepared))
		return 0;
	return same_bridges(pool->config, start->config) ? 3 : 2;
}

static bool may_serve(const struct pool *pool, const struct start *start)
{
	if (start->source->is_copy || pool->config->baked)
		return start->source->is_copy && same_copies(pool->config, start->config);
	return same_flavour(pool->config, start->config);
}

/* Another tool may have put a new image in the place of theirs. The oldest shells are first. */
static void drop_other_copies(struct pools *pools, struct pool *pool, uint64_t baked_id)
{
	struct shell *shell;

	while ((shell = TAILQ_FIRST(&pool->shells)) && shell->baked_id != baked_id) {
		pool_withdraw(pool, shell);
		TAILQ_INSERT_TAIL(&pools->stale, shell, link);
		pthread_cond_signal(&pools->wanted);
	}
}

static struct pool *best_pool(struct pools *pools, const struct start *start, uint64_t nodes)
{
	struct pool *pool, *best = NULL;
	int best_fitness = 0;

	TAILQ_FOREACH(pool, &pools->list, link) {
		if (!may_serve(pool, start))
			continue;
		if (start->source->is_copy)
			drop_other_copies(pools, pool, start->baked_id);
		/* The client has just opened these paths, so its files are the current ones. */
		if (start->kernel && same_paths(pool->config, start->config))
			pool_set_kernel(pools, pool, start->kernel);
		if (fitness(pool, start, nodes) > best_fitness) {
			best_fitness = fitness(pool, start, nodes);
			best = pool;
		}
	}
	return best;
}

static struct shell *take(struct pools *pools, const struct start *start)
{
	uint64_t nodes = numa_allowed_nodes(pools->host, start->config, start->plan.cpupool);
	struct shell *shell;
	struct pool *pool;

	guard(&pools->lock);
	pool = best_pool(pools, start, nodes);
	metrics_count_take(pool);
	refill_note_take(pools, start, pool);
	if (!pool)
		return NULL;
	shell = pool_shell_on(pool, nodes);
	pool_withdraw(pool, shell);
	pool->status.hits++;
	if (!pools->first_take_ms || refill_is_urgent(pools, pool))
		pthread_cond_signal(&pools->wanted);
	pools->first_take_ms = pools->first_take_ms ?: pools->last_take_ms;
	return shell;
}

void pools_domain_destroyed(struct pools *pools, uint32_t domid)
{
	struct shell *shell;
	struct pool *pool;

	guard(&pools->lock);
	TAILQ_FOREACH(pool, &pools->list, link) {
		TAILQ_FOREACH(shell, &pool->shells, link) {
			if (shell->record.facts.domid == domid)
				break;
		}
		if (shell) {
			pool_withdraw(pool, shell);
			TAILQ_INSERT_TAIL(&pools->stale, shell, link);
			pthread_cond_signal(&pools->wanted);
		}
	}
}

size_t pools_report(struct pools *pools, struct pool_report reports[POOLS_MAX])
{
	struct pool *pool;
	size_t count = 0;

	guard(&pools->lock);
	TAILQ_FOREACH(pool, &pools->list, link)
		reports[count++] =
			(struct pool_report){ pool->status, config_format(pool->config, NULL) };
	return count;
}

struct pools *pools_start(struct chaos_host *host, struct chaos_error *error)
{
	struct pools *pools = allocate(sizeof(*pools), error);

	if (!pools)
		return NULL;
	pools->host = host;
	pthread_mutex_init(&pools->admin_lock, NULL);
	pthread_mutex_init(&pools->yield_lock, NULL);
	pthread_mutex_init(&pools->lock, NULL);
	pthread_cond_init(&pools->wanted, NULL);
	pthread_cond_init(&pools->built, NULL);
	TAILQ_INIT(&pools->list);
	TAILQ_INIT(&pools->stale);
	host->pools = pools;
	host->take_shell = take;
	host->yield_shells = pools_yield;
	pool_files_load(pools);
	return refill_start(pools, error) ? NULL : pools;
}

void pools_interrupt(struct pools *pools)
{
	pthread_mutex_lock(&pools->lock);
	pools->stopping = true;
	pthread_cond_broadcast(&pools->wanted);
	pthread_mutex_unlock(&pools->lock);
	for (unsigned int i = 0; i < pools->refiller_count; i++)
		pthread_join(pools->refillers[i], NULL);
}

void pools_stop(struct pools *pools)
{
	for (struct pool *pool = TAILQ_FIRST(&pools->list), *next; pool; pool = next) {
		next = TAILQ_NEXT(pool, link);
		pool_shed(pool, 0, &pools->stale);
		pool_free(pools, pool);
	}
	shell_discard_all(pools->host, &pools->stale);
	free(pools->refillers);
	free(pools);
}
