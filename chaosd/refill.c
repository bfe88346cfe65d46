// SPDX-License-Identifier: BSD-2-Clause
/* Building shells in the background, out of the way of the creates that use them. */
#include <sys/param.h>

#include "metrics.h"
#include "pool.h"

/*
 * A build takes Xen's domctl lock and Linux's rtnl lock, which a booting guest
 * also needs. So it waits for a lull in the creates, but not for ever,
 * and not if there is a CPU to spare for a pool that is running out.
 */
#define LULL_MS 20
/* These guests take longer to connect, and wait for xenstored as a build does. */
#define XENSTORE_LULL_MS 100
#define LONGEST_WAIT_MS 200
#define RETRY_MS 2000

int refill_one(struct pools *pools, struct pool *pool, struct chaos_error *error)
{
	cleanup_start struct start start = { pools->host, pool->config, pool_source(pool->config),
					     .plan.user = ROOM_FOR_SHELL };
	struct shell *shell = NULL;

	/* After a restart, or a write to the ramdisk, the files are opened again by their paths. */
	if (pool->kernel && kernel_is_stale(pool->kernel))
		pool_set_kernel(pools, pool, NULL);
	start.kernel = kernel_hold(pools->host, pool->kernel);
	pool->building++;
	pools->busy++;
	pthread_mutex_unlock(&pools->lock);
	if (!start.source || !start_open(&start, error))
		shell = start_shell(&start, error);
	pthread_mutex_lock(&pools->lock);
	pools->busy--;
	pool->building--;
	pthread_cond_broadcast(&pools->built);

	if (start.kernel && !pool->kernel)
		pool_set_kernel(pools, pool, start.kernel);
	if (shell && pool->kernel == start.kernel) {
		TAILQ_INSERT_TAIL(&pool->shells, shell, link);
		pool->status.ready++;
		pool->status.failure[0] = '\0';
	} else if (shell) {
		/* The kernel was replaced meanwhile. */
		TAILQ_INSERT_TAIL(&pools->stale, shell, link);
		pthread_cond_signal(&pools->wanted);
	}
	return shell ? 0 : -1;
}

static void refill(struct pools *pools, struct pool *pool)
{
	char *failure = pool->status.failure;
	struct chaos_error error;
	int failed;

	/* Another thread may find more to build. */
	pthread_cond_signal(&pools->wanted);
	pools->refilling++;
	failed = refill_one(pools, pool, &error);
	pools->refilling--;
	if (!failed)
		return;
	if (!failure[0])
		service_log("cannot refill a pool: %s", error.message);
	text_escape(failure, sizeof(pool->status.failure), error.message);
	pool->retry_ms = monotonic_ms() + RETRY_MS;
}

static uint32_t stock_of(const struct pool *pool)
{
	return pool->status.ready + pool->building;
}

/* A container's command comes after its boot, and has the CPU first unless more may follow. */
void refill_note_take(struct pools *pools, const struct start *start, const struct pool *pool)
{
	const int64_t now = monotonic_ms(), earlier_lull_ms = pools->lull_ms;
	const bool is_alone = now - pools->last_take_ms > LONGEST_WAIT_MS;

	pools->last_take_ms = now;
	if (start->config->image && is_alone && pool && pool->status.ready > 1)
		pools->lull_ms = LONGEST_WAIT_MS;
	else
		pools->lull_ms = start->store == &xenstore_store ? XENSTORE_LULL_MS : LULL_MS;
	if (pools->lull_ms < earlier_lull_ms)
		pthread_cond_signal(&pools->wanted);
}

bool refill_is_urgent(const struct pools *pools, const struct pool *pool)
{
	return pools->refilling + 1 < pools->refiller_count &&
	       2 * stock_of(pool) < pool->status.target;
}

/* The emptiest pool that wants a shell now. `retry_ms` gets when one that failed may try again. */
static struct pool *neediest(struct pools *pools, int64_t now, int64_t *retry_ms)
{
	struct pool *pool, *found = NULL;

	*retry_ms = NEVER;
	TAILQ_FOREACH(pool, &pools->list, link) {
		int64_t due_ms = MAX(pool->retry_ms, pools->resume_ms);

		if (pool->held || stock_of(pool) >= pool->status.target)
			continue;
		if (due_ms > now)
			*retry_ms = MIN(*retry_ms, due_ms);
		else if (!found || stock_of(pool) < stock_of(found))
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

	thread_move_to_background();
	guard(&pools->lock);
	while (!pools->stopping) {
		int64_t now = monotonic_ms(), retry_ms;
		int64_t lull_ms = MIN(pools->last_take_ms + pools->lull_ms,
				      pools->first_take_ms + LONGEST_WAIT_MS);
		struct pool *pool = neediest(pools, now, &retry_ms);
		bool is_urgent = pool && refill_is_urgent(pools, pool);

		metrics_changed(); /* Each change to a pool wakes such a thread. */
		if (!pool && TAILQ_EMPTY(&pools->stale)) {
			pools->first_take_ms = 0;
			wait_until(&pools->wanted, &pools->lock, retry_ms);
		} else if (now < lull_ms && !is_urgent) {
			wait_until(&pools->wanted, &pools->lock, lull_ms);
		} else if (!TAILQ_EMPTY(&pools->stale) && !is_urgent) {
			refill_discard(pools, &pools->stale);
		} else {
			refill(pools, pool);
		}
	}
	return NULL;
}

int refill_start(struct pools *pools, struct chaos_error *error)
{
	unsigned int count = thread_cpus();

	guard(&pools->lock);
	pools->refillers = allocate(count * sizeof(*pools->refillers), error);
	if (!pools->refillers)
		return -1;
	for (; pools->refiller_count < count; pools->refiller_count++)
		if (thread_start(&pools->refillers[pools->refiller_count], refill_run, pools,
				 error))
			return -1;
	return 0;
}
