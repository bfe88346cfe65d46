// SPDX-License-Identifier: BSD-2-Clause
/* Building shells in the background, out of the way of the creates that use them. */
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "guest/from_baked.h"
#include "base/system.h"
#include "base/text.h"
#include "guest/check.h"
#include "metrics.h"
#include "pool.h"
#include "service.h"
#include "thread.h"

/*
 * A build takes Xen's domctl lock and Linux's rtnl lock, which a booting guest
 * also needs. So it waits for a lull in the creates, but not for ever.
 */
#define LULL_MS 20
/* These guests take longer to connect, and wait for xenstored as a build does. */
#define XENSTORE_LULL_MS 100
#define LONGEST_WAIT_MS 200
#define RETRY_MS 2000
#define NICENESS 10

/* After a restart, or a write to the ramdisk, the files are opened again by their paths. */
static struct image *open_image(struct chaos_host *host, const struct chaos_config *config,
				struct chaos_error *error)
{
	struct image_files files;
	struct image *image;

	if (image_files_open(&files, config, error))
		return NULL;
	image = image_get(host, &files, config, error);
	image_files_close(&files);
	return image;
}

static struct shell *build_parked(struct chaos_host *host, const struct shell_plan *plan,
				  struct chaos_error *error)
{
	struct shell *shell = shell_prepare(host, plan, error);

	if (shell && shell_park(shell, error)) {
		shell_discard(host, shell);
		return NULL;
	}
	return shell;
}

static struct shell *build_copy(struct chaos_host *host, const struct chaos_config *config,
				struct chaos_error *error)
{
	struct baked baked = { config->baked, .folder = shelf_hold(config->baked, error) };
	struct shell_plan plan = {
		.config = config, .user = ROOM_FOR_SHELL, .is_empty = true, .baked = &baked
	};
	struct shell *shell = NULL;

	if (baked.folder >= 0)
		plan.store = copy_check(host, &baked, NULL, error);
	plan.model = baked.config;
	if (plan.store)
		shell = build_parked(host, &plan, error);
	manifest_release(&baked);
	close_fd(&baked.folder);
	return shell;
}

static struct shell *build(struct chaos_host *host, const struct chaos_config *config,
			   struct image **image, struct chaos_error *error)
{
	struct shell_plan plan = { .config = config, .user = ROOM_FOR_SHELL };

	if (config->baked)
		return build_copy(host, config, error);
	if (config->kernel && !*image)
		*image = open_image(host, config, error);
	plan.image = *image;
	if (plan.image)
		plan.store = check_store(host, config, plan.image, false, error);
	return config->kernel && !plan.store ? NULL : build_parked(host, &plan, error);
}

int refill_one(struct pools *pools, struct pool *pool, struct chaos_error *error)
{
	struct image *image;
	struct shell *shell;

	if (pool->image && image_is_stale(pool->image))
		pool_set_image(pools, pool, NULL);
	image = image_hold(pools->host, pool->image);
	pool->building++;
	pools->busy++;
	pthread_mutex_unlock(&pools->lock);
	shell = build(pools->host, pool->config, &image, error);
	pthread_mutex_lock(&pools->lock);
	pools->busy--;
	pool->building--;
	pthread_cond_broadcast(&pools->built);

	if (image && !pool->image)
		pool_set_image(pools, pool, image);
	if (shell && pool->image == image) {
		TAILQ_INSERT_TAIL(&pool->shells, shell, link);
		pool->status.ready++;
		pool->status.failure[0] = '\0';
	} else if (shell) {
		/* The kernel was replaced meanwhile. */
		TAILQ_INSERT_TAIL(&pools->stale, shell, link);
		pthread_cond_signal(&pools->wanted);
	}
	image_release(pools->host, image);
	return shell ? 0 : -1;
}

static void refill(struct pools *pools, struct pool *pool)
{
	char *failure = pool->status.failure;
	struct chaos_error error;

	if (!refill_one(pools, pool, &error))
		return;
	if (!failure[0])
		service_log("cannot refill a pool: %s", error.message);
	text_escape(failure, sizeof(pool->status.failure), error.message);
	pool->retry_ms = monotonic_ms() + RETRY_MS;
}

static int64_t earlier(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

/* The emptiest pool that wants a shell now. `retry_ms` gets when one that failed may try again. */
static struct pool *neediest(struct pools *pools, int64_t now, int64_t *retry_ms)
{
	struct pool *pool, *found = NULL;

	*retry_ms = NEVER;
	TAILQ_FOREACH(pool, &pools->list, link) {
		int64_t due_ms = MAX(pool->retry_ms, pools->resume_ms);

		if (pool->held || pool->status.ready >= pool->status.target)
			continue;
		if (due_ms > now)
			*retry_ms = earlier(*retry_ms, due_ms);
		else if (!found || pool->status.ready < found->status.ready)
			found = pool;
	}
	return found;
}

void refill_discard(struct pools *pools, struct shell_list *shells)
{
	struct shell_list own = TAILQ_HEAD_INITIALIZER(own);

	TAILQ_CONCAT(&own, shells, link);
	pools->busy++;
	pthread_mutex_unlock(&pools->lock);
	shell_discard_all(pools->host, &own);
	pthread_mutex_lock(&pools->lock);
	pools->busy--;
	pthread_cond_broadcast(&pools->built);
}

void *refill_run(void *context)
{
	struct pools *pools = context;

	setpriority(PRIO_PROCESS, gettid(), NICENESS);
	pthread_mutex_lock(&pools->lock);
	while (!pools->stopping) {
		int64_t now = monotonic_ms(), retry_ms;
		int64_t lull_ms =
			earlier(pools->last_take_ms +
					(pools->last_was_xenstore ? XENSTORE_LULL_MS : LULL_MS),
				pools->first_take_ms + LONGEST_WAIT_MS);
		struct pool *pool = neediest(pools, now, &retry_ms);

		metrics_changed(); /* Each change to a pool wakes this thread. */
		if (!pool && TAILQ_EMPTY(&pools->stale)) {
			pools->first_take_ms = 0;
			wait_until(&pools->wanted, &pools->lock, retry_ms);
		} else if (now < lull_ms) {
			wait_until(&pools->wanted, &pools->lock, lull_ms);
		} else if (!TAILQ_EMPTY(&pools->stale)) {
			refill_discard(pools, &pools->stale);
		} else {
			refill(pools, pool);
		}
	}
	pthread_mutex_unlock(&pools->lock);
	return NULL;
}
