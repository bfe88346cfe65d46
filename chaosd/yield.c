// SPDX-License-Identifier: BSD-2-Clause
/* Giving idle shells' memory to a guest that needs it. */
#include "pool.h"

/* No shell is built for this long, so that the guest gets to claim what was freed for it. */
#define PAUSE_MS 1000
/* How long a guest waits for the memory of shells that are being built or destroyed. */
#define BUSY_MS 5000

/* Everything static here needs the lock, and may drop it. */

static uint64_t free_pages(struct chaos_host *host, uint64_t nodes)
{
	struct machine machine;

	if (nodes != NUMA_ALL_NODES)
		return numa_free_pages(host, nodes);
	return machine_read(host, &machine) ? 0 : machine.free_pages;
}

static uint64_t held_by(const struct shell_list *shells, uint64_t nodes)
{
	const struct shell *shell;
	uint64_t pages = 0;

	TAILQ_FOREACH(shell, shells, link) {
		if (!shell->is_killed && shell_lies_on(shell, nodes))
			pages += domain_pages(&shell->flavour);
	}
	return pages;
}

static uint64_t held_by_all(const struct pools *pools, uint64_t nodes)
{
	uint64_t pages = held_by(&pools->stale, nodes);
	const struct pool *pool;

	TAILQ_FOREACH(pool, &pools->list, link)
		pages += held_by(&pool->shells, nodes);
	return pages;
}

/* Only the domains go here. A refill thread does the rest, which may wait for other daemons. */
static void kill_all(struct pools *pools, struct shell_list *shells)
{
	struct shell *shell;

	pthread_mutex_unlock(&pools->lock);
	TAILQ_FOREACH(shell, shells, link)
		shell_kill(pools->host, shell);
	pthread_mutex_lock(&pools->lock);
	TAILQ_CONCAT(&pools->stale, shells, link);
	pthread_cond_signal(&pools->wanted);
}

/* A shell of the pool that holds the most memory, taken out of it, or NULL. */
static struct shell *take_victim(struct pools *pools, uint64_t nodes)
{
	struct pool *pool, *largest = NULL;
	struct shell *victim = NULL;
	uint64_t most = 0;

	TAILQ_FOREACH(pool, &pools->list, link) {
		struct shell *shell = pool_shell_on(pool, nodes);
		uint64_t pages = shell ? pool->status.ready * domain_pages(&shell->flavour) : 0;

		if (pages > most) {
			most = pages;
			largest = pool;
			victim = shell;
		}
	}
	if (victim)
		pool_withdraw(largest, victim);
	return victim;
}

static void evict(struct pools *pools, uint64_t pages, uint64_t nodes)
{
	struct shell_list doomed = TAILQ_HEAD_INITIALIZER(doomed);
	struct shell *victim;

	TAILQ_CONCAT(&doomed, &pools->stale, link);
	kill_all(pools, &doomed);
	while (free_pages(pools->host, nodes) < pages && (victim = take_victim(pools, nodes))) {
		pools->resume_ms = monotonic_ms() + PAUSE_MS;
		TAILQ_INSERT_TAIL(&doomed, victim, link);
		kill_all(pools, &doomed);
	}
}

static bool can_free(struct pools *pools, uint64_t pages, uint64_t nodes)
{
	int64_t deadline_ms = monotonic_ms() + BUSY_MS;

	while (free_pages(pools->host, nodes) + held_by_all(pools, nodes) < pages) {
		if (!pools->busy || monotonic_ms() >= deadline_ms)
			return false;
		pools->resume_ms = monotonic_ms() + PAUSE_MS;
		wait_until(&pools->built, &pools->lock, deadline_ms);
	}
	return true;
}

bool pools_yield(struct pools *pools, uint64_t pages, uint64_t nodes)
{
	bool is_enough;

	guard(&pools->yield_lock);
	pthread_mutex_lock(&pools->lock);
	is_enough = can_free(pools, pages, nodes);
	if (is_enough)
		evict(pools, pages + ROOM_RESERVE_PAGES, nodes);
	pthread_mutex_unlock(&pools->lock);
	return is_enough;
}
