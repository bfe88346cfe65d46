/* SPDX-License-Identifier: BSD-2-Clause */
/* Inside the pools: what pools.c, pool_admin.c, pool_file.c, refill.c and yield.c share. */
#ifndef CHAOSD_POOL_H
#define CHAOSD_POOL_H

#include "pools.h"

struct pool {
	TAILQ_ENTRY(pool) link;
	char id[UUID_SIZE]; /* names its file */
	struct chaos_config *config; /* never changes */
	struct kernel *kernel; /* NULL for a pool with no kernel, and until that has been read */
	struct shell_list shells;
	struct pool_status status;
	uint32_t building;
	bool held; /* by a request, so that the refill threads leave it alone */
	int64_t retry_ms; /* after a failure */
};

struct pools {
	struct chaos_host *host;
	pthread_t *refillers; /* one for each CPU */
	unsigned int refiller_count;
	pthread_mutex_t admin_lock; /* one add or remove at a time; taken before `lock` */
	pthread_mutex_t yield_lock; /* the same for guests that want memory */
	pthread_mutex_t lock; /* all below, and each pool */
	pthread_cond_t wanted; /* a refill thread may have work */
	pthread_cond_t built; /* or destroyed */
	TAILQ_HEAD(, pool) list;
	size_t count;
	struct shell_list stale; /* to be destroyed */
	uint32_t busy; /* threads that are building or destroying shells */
	uint32_t refilling; /* those of them that are refill threads */
	int64_t resume_ms; /* no shell is built before then */
	int64_t first_take_ms; /* since the pools were last full, or 0 */
	int64_t last_take_ms;
	int64_t lull_ms; /* that the last take asks for */
	bool stopping;
};

/* pools.c. All but pool_new() need the lock. */
/* It takes over the config. */
struct pool *pool_new(struct chaos_config *config, struct chaos_error *error);
void pool_free(struct pools *pools, struct pool *pool);
/* The pool whose shells were described with the same image, flavour, store and bridges, or NULL. */
struct pool *pool_find(struct pools *pools, const struct chaos_config *config);
/* For a copy's config that may leave vifs to its image, which may have gone: the closest pool. */
struct pool *pool_find_baked(struct pools *pools, const struct chaos_config *config);
/* The same for a config with `image`. */
struct pool *pool_find_container(struct pools *pools, const struct chaos_config *config);
/* Its oldest shell on these NUMA nodes, or NULL. */
struct shell *pool_shell_on(const struct pool *pool, uint64_t nodes);
void pool_withdraw(struct pool *pool, struct shell *shell);
/* Move all but `keep` of its shells to a list. */
void pool_shed(struct pool *pool, uint32_t keep, struct shell_list *list);
/* Build from this image from now on. Shells of another are never booted. */
void pool_set_kernel(struct pools *pools, struct pool *pool, struct kernel *kernel);

/* What a pool of this config loads ahead, or NULL. It needs no lock. */
const struct source *pool_source(const struct chaos_config *config);

/* refill.c */
int refill_start(struct pools *pools, struct chaos_error *error);
void *refill_run(void *pools);
/* Keep out of this guest's way for a while. `pool` is the one that is to serve it, or NULL. */
void refill_note_take(struct pools *pools, const struct start *start, const struct pool *pool);
/* Whether its shells are built even while guests start, on CPUs that those leave idle. */
bool refill_is_urgent(const struct pools *pools, const struct pool *pool);
/* Add one shell, or destroy a list of them. These need the lock, and drop it meanwhile. */
int refill_one(struct pools *pools, struct pool *pool, struct chaos_error *error);
void refill_discard(struct pools *pools, struct shell_list *shells);

/* pool_file.c: a pool's count and config, kept for the next chaosd until the host reboots. */
int pool_file_write(int run, const struct pool *pool, uint32_t count, struct chaos_error *error);
void pool_file_remove(int run, const struct pool *pool);
void pool_files_load(struct pools *pools);

#endif
