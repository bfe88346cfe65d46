// SPDX-License-Identifier: BSD-2-Clause
/* The public face of chaosd's pools. */
#include <stdlib.h>

#include "state/copy_config.h"
#include "base/error.h"
#include "base/system.h"
#include "api/client.h"

struct chaos_pool {
	struct pool_status status;
	struct chaos_config *config;
};

static int change_pool(enum message_kind kind, uint32_t count, const struct chaos_config *config,
		       const struct guest_files *files, struct chaos_error *error)
{
	const struct message_header header = { .kind = kind, .number = count };
	cleanup_config struct chaos_config *absolute = config_copy_absolute(config, error);
	struct message reply;
	int socket = -1, result = -1;

	if (absolute && client_send(&socket, header, absolute, files, error) == CLIENT_DONE &&
	    client_receive(socket, &reply, error) == CLIENT_DONE) {
		message_release(&reply);
		result = 0;
	}
	close_fd(&socket);
	return result;
}

int chaos_pool_add(struct chaos_host *host, const struct chaos_config *config, uint32_t count,
		   struct chaos_error *error)
{
	struct guest_files files = GUEST_FILES_NONE; /* A shell has no disks. */
	struct chaos_config *copy = config->baked ? copy_config(config, false, error) : NULL;
	int result = -1;

	(void)host;
	if (copy) {
		free(copy->userdata);
		copy->userdata = NULL;
	}
	config = config->baked ? copy : config;
	if (config && !image_files_open(&files.image, config, error))
		result = change_pool(REQUEST_POOL_ADD, count, config, &files, error);
	guest_files_close(&files);
	config_free(copy);
	return result;
}

int chaos_pool_remove(struct chaos_host *host, const struct chaos_config *config,
		      struct chaos_error *error)
{
	/* Its image may be damaged or gone, and the pool must still be removable. */
	struct chaos_config *copy = config->baked ? copy_config(config, true, NULL) : NULL;
	int result = change_pool(REQUEST_POOL_REMOVE, 0, copy ?: config, NULL, error);

	(void)host;
	config_free(copy);
	return result;
}

static struct chaos_pool *pool_from(const struct message *reply, struct chaos_error *error)
{
	struct chaos_pool *pool = malloc(sizeof(*pool));

	if (!pool) {
		error_no_memory(error);
		return NULL;
	}
	pool->status = reply->header.pool;
	pool->config = config_parse(reply->text, "chaosd", NULL, error);
	if (pool->config)
		return pool;
	free(pool);
	return NULL;
}

static int receive_pools(int socket, struct chaos_pool **pools, struct chaos_error *error)
{
	for (size_t count = 0;; count++) {
		struct message reply;
		enum client_result result = count < POOLS_MAX ?
						    client_receive_pool(socket, &reply, error) :
						    client_receive(socket, &reply, error);
		bool more;

		if (result != CLIENT_DONE)
			return -1;
		more = reply.header.kind == REPLY_POOL;
		if (more)
			pools[count] = pool_from(&reply, error);
		message_release(&reply);
		if (!more || !pools[count])
			return more ? -1 : 0;
	}
}

struct chaos_pool **chaos_pool_list(struct chaos_host *host, struct chaos_error *error)
{
	const struct message_header header = { .kind = REQUEST_POOL_LIST };
	struct chaos_pool **pools = calloc(POOLS_MAX + 1, sizeof(struct chaos_pool *));
	int socket;

	(void)host;
	if (!pools) {
		error_no_memory(error);
		return NULL;
	}
	if (client_send(&socket, header, NULL, NULL, error) != CLIENT_DONE ||
	    receive_pools(socket, pools, error)) {
		chaos_pool_list_free(pools);
		pools = NULL;
	}
	close_fd(&socket);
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
	return pool->status.failure[0] ? pool->status.failure : NULL;
}

uint32_t chaos_pool_target(const struct chaos_pool *pool)
{
	return pool->status.target;
}

uint32_t chaos_pool_ready(const struct chaos_pool *pool)
{
	return pool->status.ready;
}

uint64_t chaos_pool_hits(const struct chaos_pool *pool)
{
	return pool->status.hits;
}
