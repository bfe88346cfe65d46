// SPDX-License-Identifier: BSD-2-Clause
/* One client's request, from reading it to answering it. */
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "internal.h"
#include "chaosd.h"
#include "metrics.h"
#include "migration/migrations.h"
#include "pools.h"
#include "setup.h"

#define BOOT_US 2000

struct exchange {
	struct chaosd *daemon;
	int client;
	struct message request;
	struct chaos_config *config; /* for a kind that has one */
	struct start start;
};

/* A client cancels by sending no more. One that has gone has cancelled too. */
static int client_has_gone(void *exchange, uint64_t done, uint64_t total)
{
	struct pollfd client = { .fd = ((struct exchange *)exchange)->client, .events = POLLRDHUP };

	(void)done;
	(void)total;
	return poll(&client, 1, 0) > 0;
}

static struct start *begin(struct exchange *exchange)
{
	struct start *start = &exchange->start;

	start->config = exchange->config;
	start->files = exchange->request.files;
	exchange->request.files.count = 0;
	start->progress = client_has_gone;
	start->context = exchange;
	return start;
}

static int start(struct exchange *exchange, struct chaos_error *error)
{
	const char *source = message_text(&exchange->request, TAG_SOURCE);
	struct start *start = begin(exchange);

	start->source = source_named(source);
	if (!start->source ||
	    (!start->source->resumes && start->source != source_of(start->config)))
		return error_set(error, CHAOS_ERROR_UNSUPPORTED,
				 "chaosd cannot start this guest from \"%.32s\"", source);
	start->flags = MIN(message_number(&exchange->request, TAG_FLAGS), UINT_MAX);
	strncpy(start->lineage, message_text(&exchange->request, TAG_LINEAGE), UUID_SIZE - 1);
	start->opener = &setup_opener;
	start->steps = steps_begin();
	return start_guest(start, error);
}

static int adopt(struct exchange *exchange, struct chaos_error *error)
{
	const char *token = message_text(&exchange->request, TAG_TOKEN);

	(void)error;
	if (!strchr(token, '/'))
		guests_announced(exchange->daemon, FOLDER_DOMAINS, token);
	return 0;
}

static int release(struct exchange *exchange, struct chaos_error *error)
{
	const char *key = message_text(&exchange->request, TAG_TEXT);

	if (strchr(key, '/'))
		return error_invalid(error, "the request names no dying domain");
	if (!release_later(key))
		dying_finish(exchange->daemon->host, key);
	return 0;
}

static int add_pool(struct exchange *exchange, struct chaos_error *error)
{
	return pools_add(exchange->daemon->pools, begin(exchange),
			 message_number(&exchange->request, TAG_COUNT), error);
}

static int remove_pool(struct exchange *exchange, struct chaos_error *error)
{
	return pools_remove(exchange->daemon->pools, exchange->config, error);
}

static int send_pool(int client, const struct pool_report *pool)
{
	return message_send(client, REPLY_POOL,
			    FIELDS(field_text(TAG_CONFIG, pool->config),
				   field_number(TAG_COUNT, pool->status.target),
				   field_number(TAG_READY, pool->status.ready),
				   field_number(TAG_HITS, pool->status.hits),
				   field_text(TAG_TEXT, pool->status.failure)),
			    NULL);
}

static int list_pools(struct exchange *exchange, struct chaos_error *error)
{
	struct pool_report reports[POOLS_MAX];
	size_t count = pools_report(exchange->daemon->pools, reports);
	int result = 0;

	for (size_t i = 0; i < count; i++) {
		if (!result && (!reports[i].config || send_pool(exchange->client, &reports[i])))
			result = error_errno(error, "cannot list the pools");
		free(reports[i].config);
	}
	return result;
}

static int tunnel(struct exchange *exchange, struct chaos_error *error)
{
	cleanup_close int plain = files_take(&exchange->request.files, FILE_INPUT);

	return migrations_tunnel(exchange->daemon->migrations,
				 message_text(&exchange->request, TAG_HOST), &plain, error);
}

static int receive(struct exchange *exchange, struct chaos_error *error)
{
	const struct files *ends = &exchange->request.files;

	return migrations_receive(exchange->daemon->migrations, files_get(ends, FILE_INPUT, 0),
				  files_get(ends, FILE_OUTPUT, 0), "the sender", error);
}

static int reload(struct exchange *exchange, struct chaos_error *error)
{
	return setup_reload(exchange->daemon, error);
}

static int yield(struct exchange *exchange, struct chaos_error *error)
{
	if (pools_yield(exchange->daemon->pools, message_number(&exchange->request, TAG_COUNT),
			NUMA_ALL_NODES))
		return 0;
	return error_set(error, CHAOS_ERROR_NO_MEMORY, "idle shells hold too little memory");
}

static int provide(struct exchange *exchange, struct chaos_error *error)
{
	if (!exchange->config->image)
		return error_invalid(error, "the request names no image");
	return container_provide(exchange->daemon->host, exchange->config, client_has_gone,
				 exchange, error);
}

static const struct {
	int (*act)(struct exchange *exchange, struct chaos_error *error);
	bool has_config;
} kinds[] = {
	[REQUEST_START] = { start, true },	     [REQUEST_ADOPT] = { adopt, false },
	[REQUEST_POOL_ADD] = { add_pool, true },     [REQUEST_POOL_REMOVE] = { remove_pool, true },
	[REQUEST_POOL_LIST] = { list_pools, false }, [REQUEST_TUNNEL] = { tunnel, false },
	[REQUEST_RECEIVE] = { receive, false },	     [REQUEST_RELOAD] = { reload, false },
	[REQUEST_YIELD] = { yield, false },	     [REQUEST_PROVIDE] = { provide, true },
	[REQUEST_RELEASE] = { release, false },
};

static int act(struct exchange *exchange, struct chaos_error *error)
{
	const struct message *request = &exchange->request;

	if (request->kind >= COUNT_OF(kinds) || !kinds[request->kind].act)
		return error_set(error, CHAOS_ERROR_UNSUPPORTED, "chaosd knows no request %u",
				 request->kind);
	if (kinds[request->kind].has_config) {
		exchange->config =
			config_parse(message_text(request, TAG_CONFIG), "the request", NULL, error);
		if (!exchange->config)
			return -1;
	}
	return kinds[request->kind].act(exchange, error);
}

/* A small guest boots and answers its first client first. Its console's ring has room. */
static void watch_after_boot(struct chaosd *daemon, const struct record_facts *facts)
{
	if (facts->store == CHAOS_STORE_NOXS && facts->phase == CHAOS_PHASE_RUNNING)
		usleep(BOOT_US);
	guests_watch(daemon, facts);
}

void request_serve(struct chaosd *daemon, int client)
{
	struct exchange exchange = { .daemon = daemon,
				     .client = client,
				     .start.host = daemon->host };
	const struct start *start = &exchange.start;
	int failed = message_receive(client, &exchange.request);
	int64_t began_ns = monotonic_ns(), took_ns;
	struct chaos_error error;

	if (failed)
		error_errno(&error, "chaosd cannot read the request");
	else
		failed = act(&exchange, &error);
	took_ns = monotonic_ns() - began_ns;
	if (failed)
		message_send(client, REPLY_ERROR,
			     FIELDS(field_number(TAG_CODE, error.code),
				    field_text(TAG_TEXT, error.message)),
			     NULL);
	else if (exchange.request.kind != REQUEST_START)
		message_send(client, REPLY_DONE, NULL, NULL);
	else
		message_send(
			client, REPLY_DONE,
			FIELDS(field_bytes(TAG_RECORD, &start->guest, sizeof(start->guest)),
			       field_bytes(TAG_STEPS, start->steps.ns, sizeof(start->steps.ns))),
			NULL);
	if (exchange.request.kind == REQUEST_START && !(start->source && start->source->resumes))
		metrics_count_create(failed ? NULL : &start->guest, took_ns);
	files_close(&exchange.start.files);
	if (exchange.request.kind == REQUEST_START && !failed)
		watch_after_boot(daemon, &start->guest);
	start_release(&exchange.start);
	config_free(exchange.config);
	message_release(&exchange.request);
}
