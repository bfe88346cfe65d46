// SPDX-License-Identifier: BSD-2-Clause
/* One client's request, from reading it to answering it. */
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/system.h"
#include "chaosd.h"
#include "xen/numa.h"
#include "metrics.h"
#include "migration/migrations.h"
#include "pools.h"
#include "api/restore.h"
#include "setup.h"

#define BOOT_MS 2

struct exchange {
	struct chaosd *daemon;
	int client;
	struct message request;
	struct message_header reply;
};

static bool starts_a_guest(const struct message *request)
{
	return request->header.kind == REQUEST_CREATE || request->header.kind == REQUEST_RESTORE;
}

/* A restore stops once nobody waits for it. */
static int client_has_gone(void *exchange, uint64_t done, uint64_t total)
{
	struct pollfd client = { .fd = ((struct exchange *)exchange)->client, .events = POLLRDHUP };

	(void)done;
	(void)total;
	return poll(&client, 1, 0) > 0;
}

static int create(struct exchange *exchange, const struct chaos_config *config,
		  struct chaos_error *error)
{
	struct creation creation = {
		.config = config,
		.files = exchange->request.files,
		.is_restore = exchange->request.header.kind == REQUEST_RESTORE,
		.flags = exchange->request.header.number,
		.steps = &exchange->reply.steps,
		.take_shell = pools_take,
		.pools = exchange->daemon->pools,
		.progress = client_has_gone,
		.context = exchange,
	};

	exchange->reply.steps = steps_begin();
	memcpy(creation.lineage, exchange->request.header.lineage, UUID_SIZE - 1);
	return (creation.is_restore ? restore_guest : create_guest)(
		exchange->daemon->host, &creation, &exchange->reply.guest, error);
}

static int list_pools(struct exchange *exchange, struct chaos_error *error)
{
	struct pool_report reports[POOLS_MAX];
	size_t count = pools_report(exchange->daemon->pools, reports);
	int result = 0;

	for (size_t i = 0; i < count; i++) {
		struct message_header header = { .kind = REPLY_POOL, .pool = reports[i].status };

		if (!result && (!reports[i].config ||
				message_send(exchange->client, &header, reports[i].config, NULL)))
			result = error_errno(error, "cannot list the pools");
		free(reports[i].config);
	}
	return result;
}

static int act_on_config(struct exchange *exchange, struct chaos_error *error)
{
	const struct message *request = &exchange->request;
	struct chaos_config *config = config_parse(request->text, "the request", NULL, error);
	struct pools *pools = exchange->daemon->pools;
	int result;

	if (!config)
		return -1;
	if (starts_a_guest(request))
		result = create(exchange, config, error);
	else if (request->header.kind == REQUEST_POOL_ADD)
		result = pools_add(pools, config, &request->files.image, request->header.number,
				   error);
	else
		result = pools_remove(pools, config, error);
	config_free(config);
	return result;
}

static int act(struct exchange *exchange, struct chaos_error *error)
{
	struct migrations *migrations = exchange->daemon->migrations;
	struct message *request = &exchange->request;
	struct image_files *ends = &request->files.image;

	switch (request->header.kind) {
	case REQUEST_CREATE:
	case REQUEST_RESTORE:
	case REQUEST_POOL_ADD:
	case REQUEST_POOL_REMOVE:
		return act_on_config(exchange, error);
	case REQUEST_POOL_LIST:
		return list_pools(exchange, error);
	case REQUEST_TUNNEL:
		return migrations_tunnel(migrations, request->text, &ends->kernel, error);
	case REQUEST_RECEIVE:
		return migrations_receive(migrations, ends->kernel, ends->ramdisk, "the sender",
					  error);
	case REQUEST_ADOPT:
		if (!strchr(request->text, '/'))
			guests_adopt(exchange->daemon, FOLDER_DOMAINS, request->text);
		return 0;
	case REQUEST_YIELD:
		if (pools_yield(exchange->daemon->pools, request->header.number * PAGES_PER_MIB,
				NUMA_ALL_NODES))
			return 0;
		return error_set(error, CHAOS_ERROR_NO_MEMORY,
				 "idle shells hold too little memory");
	case REQUEST_RELOAD:
		return setup_reload(exchange->daemon, error);
	default:
		return error_set(error, CHAOS_ERROR_INVALID, "chaosd knows no request %u",
				 request->header.kind);
	}
}

/* A small guest boots first, and its client hears of that first. Its console's ring has room. */
static void watch_after_boot(struct chaosd *daemon, const struct guest_status *guest)
{
	const struct record_facts *facts = &guest->facts;

	if (facts->store == CHAOS_STORE_NOXS && guest->state != CHAOS_STATE_PAUSED) {
		store_of(facts)->wait(daemon->host, facts, NOXS_STATUS_READY | STATUS_ENDED,
				      BOOT_MS);
		sched_yield();
	}
	guests_watch(daemon, facts);
}

void request_serve(struct chaosd *daemon, int client)
{
	struct exchange exchange = { .daemon = daemon, .client = client, .reply.kind = REPLY_DONE };
	struct chaos_error error;
	int failed = message_receive(client, &exchange.request);
	int64_t began_ns = monotonic_ns(), took_ns;

	if (failed)
		error_errno(&error, "chaosd cannot read the request");
	else
		failed = act(&exchange, &error);
	if (failed)
		exchange.reply =
			(struct message_header){ .kind = REPLY_ERROR, .number = error.code };
	took_ns = monotonic_ns() - began_ns;
	message_send(client, &exchange.reply, failed ? error.message : NULL, NULL);

	if (exchange.request.header.kind == REQUEST_CREATE)
		metrics_count_create(failed ? NULL : &exchange.reply.guest.facts, took_ns);
	if (!failed && starts_a_guest(&exchange.request))
		watch_after_boot(daemon, &exchange.reply.guest);
	message_release(&exchange.request);
}
