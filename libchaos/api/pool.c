// SPDX-License-Identifier: BSD-2-Clause
/* The public face of chaosd's pools. */
#include "api/pool.h"

#include <stdlib.h>

#include "api/client.h"
#include "api/container.h"
#include "base/error.h"
#include "base/text.h"
#include "guest/room.h"
#include "state/copy_config.h"

struct chaos_pool {
	uint32_t target, ready;
	uint64_t hits;
	char failure[256]; /* or empty */
	struct chaos_config *config;
};

static int change(struct call *call, enum message_kind kind, uint32_t count,
		  struct chaos_config *config, const struct files *files, struct chaos_error *error)
{
	cleanup_free char *text =
		config_make_absolute(config, error) ? NULL : config_format(config, error);

	if (!text)
		return -1;
	return client_call(call, kind,
			   FIELDS(field_text(TAG_CONFIG, text), field_number(TAG_COUNT, count)),
			   files, error) == CLIENT_DONE ?
		       0 :
		       -1;
}

/* A pool's shells have no use for its secrets or its volumes. */
static struct chaos_config *copy_of_base(struct chaos_host *host, const struct chaos_config *config,
					 chaos_progress *progress, void *context,
					 struct chaos_error *error)
{
	cleanup_config struct chaos_config *bare = config_copy(config, error), *copy = NULL;

	if (!bare)
		return NULL;
	container_clear(bare);
	bare->container.layer_mib = config->container.layer_mib;
	if (!value_copy(&bare->image, config->image, error))
		copy = container_prepare(host, bare, progress, context, error);
	return copy ? copy_config(copy, false, error) : NULL;
}

int pool_add(struct chaos_host *host, const struct chaos_config *config, uint32_t count,
	     chaos_progress *progress, void *context, struct chaos_error *error)
{
	cleanup_config struct chaos_config *own =
		config->image ? copy_of_base(host, config, progress, context, error) :
		config->baked ? copy_config(config, false, error) :
				config_copy(config, error);
	cleanup_start struct start start = { host, own, .plan.user = ROOM_FOR_SHELL };
	cleanup_call struct call call = { .progress = progress, .context = context };

	if (!own)
		return -1;
	start.source = source_of(own);
	free(take_pointer(own->userdata));
	return start_open(&start, error) ?:
		       change(&call, REQUEST_POOL_ADD, count, own, &start.files, error);
}

int chaos_pool_add(struct chaos_host *host, const struct chaos_config *config, uint32_t count,
		   struct chaos_error *error)
{
	return pool_add(host, config, count, NULL, NULL, error);
}

int chaos_pool_remove(struct chaos_host *host, const struct chaos_config *config,
		      struct chaos_error *error)
{
	/* Its image may be damaged or gone, and the pool must still be removable. */
	cleanup_config struct chaos_config *own =
		(config->baked ? copy_config(config, true, NULL) : NULL) ?:
									   config_copy(config, error);
	cleanup_call struct call call = { 0 };

	(void)host;
	return own ? change(&call, REQUEST_POOL_REMOVE, 0, own, NULL, error) : -1;
}

static struct chaos_pool *pool_from(const struct message *reply, struct chaos_error *error)
{
	cleanup_free struct chaos_pool *pool = allocate(sizeof(*pool), error);

	if (!pool)
		return NULL;
	pool->target = message_number(reply, TAG_COUNT);
	pool->ready = message_number(reply, TAG_READY);
	pool->hits = message_number(reply, TAG_HITS);
	text_escape(pool->failure, sizeof(pool->failure), message_text(reply, TAG_TEXT));
	pool->config = config_parse(message_text(reply, TAG_CONFIG), "chaosd", NULL, error);
	return pool->config ? take_pointer(pool) : NULL;
}

static int receive_pools(struct chaos_pool **pools, struct chaos_error *error)
{
	cleanup_call struct call call = { 0 };
	enum client_result result = client_call(&call, REQUEST_POOL_LIST, NULL, NULL, error);

	for (size_t count = 0; result == CLIENT_DONE && call.reply.kind == REPLY_POOL; count++) {
		if (count == POOLS_MAX)
			return error_set(error, CHAOS_ERROR_UNAVAILABLE,
					 "chaosd lists more than %d pools", POOLS_MAX);
		pools[count] = pool_from(&call.reply, error);
		result = pools[count] ? client_next(&call, error) : CLIENT_FAILED;
	}
	return result == CLIENT_DONE ? 0 : -1;
}

struct chaos_pool **chaos_pool_list(struct chaos_host *host, struct chaos_error *error)
{
	struct chaos_pool **pools = allocate((POOLS_MAX + 1) * sizeof(void *), error);

	(void)host;
	if (pools && receive_pools(pools, error))
		chaos_pool_list_free(take_pointer(pools));
	return pools;
}

void chaos_pool_list_free(struct chaos_pool **pools)
{
	for (size_t i = 0; pools && pools[i]; i++) {
		config_free(pools[i]->config);
		free(pools[i]);
	}
	free(pools);
}

const struct chaos_config *chaos_pool_config(const struct chaos_pool *pool)
{
	return pool->config;
}

const char *chaos_pool_failure(const struct chaos_pool *pool)
{
	return pool->failure[0] ? pool->failure : NULL;
}

uint32_t chaos_pool_target(const struct chaos_pool *pool)
{
	return pool->target;
}

uint32_t chaos_pool_ready(const struct chaos_pool *pool)
{
	return pool->ready;
}

uint64_t chaos_pool_hits(const struct chaos_pool *pool)
{
	return pool->hits;
}
