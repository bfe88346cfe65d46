// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: chaosd acting on a broken request, or on other files than it was sent, keeping
 * one of them open, or not answering exactly once.
 *
 * The input is the step that fails (1), and a packet. This file stands in for the rest of chaosd.
 */
#include <errno.h>
#include <sys/socket.h>

#include "../../chaosd/metrics.h"
#include "../../chaosd/migration/migrations.h"
#include "packet.h"

#define POOLS 2

static struct packet request;
static bool has_acted, is_watched;

const struct opener setup_opener;

static int act(enum message_kind kind, struct chaos_error *error)
{
	check(packet_is_whole(&request) && request.header.kind == kind && !has_acted);
	has_acted = true;
	return fault_with(error);
}

static void check_start(const struct start *start)
{
	check(start->config && !start->progress(start->context, 0, 0));
	for (enum file_role role = FILE_KERNEL; role <= FILE_OUTPUT; role++)
		for (uint32_t i = 0; i < (role == FILE_DISK ? CONFIG_DISKS_MAX : 1); i++)
			check(packet_has_file(&request, role, i,
					      files_get(&start->files, role, i)));
}

STAND_IN(start_guest);
int __wrap_start_guest(struct start *start, struct chaos_error *error)
{
	const char *lineage = packet_text(&request, TAG_LINEAGE);

	check_start(start);
	check(same_text(start->source->name, packet_text(&request, TAG_SOURCE)));
	check(start->source->resumes || start->source->is_copy == !!start->config->baked);
	check(start->flags == packet_number(&request, TAG_FLAGS) ||
	      packet_number(&request, TAG_FLAGS) > UINT32_MAX);
	check(!start->lineage[UUID_SIZE - 1] && !strncmp(start->lineage, lineage, UUID_SIZE - 1));
	check(start->opener == &setup_opener);
	return act(REQUEST_START, error);
}

int pools_add(struct pools *pools UNUSED, struct start *start, uint64_t count,
	      struct chaos_error *error)
{
	check_start(start);
	check(count == packet_number(&request, TAG_COUNT));
	return act(REQUEST_POOL_ADD, error);
}

int pools_remove(struct pools *pools UNUSED, const struct chaos_config *config,
		 struct chaos_error *error)
{
	check(config);
	return act(REQUEST_POOL_REMOVE, error);
}

size_t pools_report(struct pools *pools UNUSED, struct pool_report reports[POOLS_MAX])
{
	act(REQUEST_POOL_LIST, NULL);
	for (int i = 0; i < POOLS; i++)
		reports[i] = (struct pool_report){ .config = fault() ? NULL : strdup("memory=8") };
	return POOLS;
}

bool pools_yield(struct pools *pools UNUSED, uint64_t pages, uint64_t nodes UNUSED)
{
	check(pages == packet_number(&request, TAG_COUNT));
	return !act(REQUEST_YIELD, NULL);
}

int migrations_tunnel(struct migrations *migrations UNUSED, const char *destination, int *plain,
		      struct chaos_error *error)
{
	check(same_text(destination, packet_text(&request, TAG_HOST)));
	check(packet_has_file(&request, FILE_INPUT, 0, *plain));
	if (act(REQUEST_TUNNEL, error))
		return -1;
	close_fd(plain);
	return 0;
}

int migrations_receive(struct migrations *migrations UNUSED, int in, int out,
		       const char *peer UNUSED, struct chaos_error *error)
{
	check(packet_has_file(&request, FILE_INPUT, 0, in));
	check(packet_has_file(&request, FILE_OUTPUT, 0, out));
	return act(REQUEST_RECEIVE, error);
}

int setup_reload(struct chaosd *daemon UNUSED, struct chaos_error *error)
{
	return act(REQUEST_RELOAD, error);
}

void guests_announced(struct chaosd *daemon UNUSED, const char *folder UNUSED, const char *key)
{
	check(same_text(key, packet_text(&request, TAG_TOKEN)) && !strchr(key, '/'));
	act(REQUEST_ADOPT, NULL);
}

bool release_later(const char *key)
{
	check(same_text(key, packet_text(&request, TAG_TEXT)) && !strchr(key, '/'));
	act(REQUEST_RELEASE, NULL);
	return true;
}

void guests_watch(struct chaosd *daemon UNUSED, const struct record_facts *guest UNUSED)
{
	is_watched = true;
}

void metrics_count_create(const struct record_facts *guest UNUSED, int64_t took_ns UNUSED)
{
}

/* Returns whether it says that the request was carried out. */
static bool check_answer(int socket)
{
	struct chaos_error error = NO_ERROR;
	struct message reply;
	uint32_t kind;

	do {
		check(!message_receive(socket, &reply) && !reply.files.count);
		kind = reply.kind;
		check(kind != REPLY_POOL || request.header.kind == REQUEST_POOL_LIST);
		if (kind == REPLY_ERROR) {
			error.code = message_number(&reply, TAG_CODE);
			check(memccpy(error.message, message_text(&reply, TAG_TEXT), '\0',
				      sizeof(error.message)));
			check_error(&error);
		}
		message_release(&reply);
	} while (kind == REPLY_POOL);
	check(kind == REPLY_DONE || kind == REPLY_ERROR);
	check(message_receive(socket, &reply) && errno == ECONNRESET);
	return kind == REPLY_DONE;
}

void fuzz_setup(void)
{
	packet_setup();
}

bool fuzz_target(struct bytes input)
{
	int ends[2];
	uint32_t kind;
	bool is_done;

	fault_plan(take_u8(&input));
	packet_take(&request, &input);
	kind = request.header.kind;
	has_acted = is_watched = false;
	check(!socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends));
	check(packet_send(&request, ends[0]));
	request_serve(&(struct chaosd){ 0 }, ends[1]);
	close_fd(&ends[1]);

	is_done = check_answer(ends[0]);
	check(!is_done || has_acted || kind == REQUEST_ADOPT);
	check(is_watched == (is_done && kind == REQUEST_START));
	close_fd(&ends[0]);
	return is_done;
}
