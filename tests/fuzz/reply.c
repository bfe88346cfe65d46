// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: libchaos taking a broken answer from chaosd for a success, handing on a string
 * that has no end, or keeping a file that came with it.
 *
 * The input is what is asked (1), and the packets that come back.
 */
#include <sys/socket.h>
#include <unistd.h>

#include "api/client.h"
#include "packet.h"

#define PACKETS_MAX 8
#define FAILURE_MAX 255
#define is_terminated(array) memchr(array, '\0', sizeof(array))

static struct chaos_config *config;
static int client_end;
/* Of the answer: how many pools it starts with, and whether a whole REPLY_DONE follows those. */
static size_t pool_count;
static bool ends_well;

/* So that no chaosd of this machine is ever reached. */
STAND_IN(connect);
int __wrap_connect(int fd, __CONST_SOCKADDR_ARG address UNUSED, socklen_t size UNUSED)
{
	check(dup2(client_end, fd) == fd);
	return 0;
}

static void queue_answer(int socket, struct bytes input)
{
	static struct packet packet;
	bool only_pools = true;

	pool_count = 0;
	ends_well = false;
	for (int i = 0; input.size && i < PACKETS_MAX; i++) {
		int copies;

		packet_take(&packet, &input);
		copies = packet.flags & PACKET_REPEATED && !i && !packet.file_count ? POOLS_MAX : 1;
		while (copies-- && packet_send(&packet, socket)) {
			uint32_t kind = packet_is_whole(&packet) ? packet.header.kind : 0;

			ends_well |= only_pools && kind == REPLY_DONE;
			only_pools &= kind == REPLY_POOL;
			pool_count += only_pools;
		}
	}
	check(!shutdown(socket, SHUT_WR));
}

static bool create(struct chaos_error *error)
{
	struct start start = { NULL, config, &kernel_source, .steps = steps_begin() };
	const struct record_facts *facts = &start.guest;

	if (client_start(&start, error) != CLIENT_DONE)
		return false;
	check(ends_well && !pool_count);
	check(is_terminated(facts->name) && is_terminated(facts->spare_name));
	check(is_terminated(facts->token) && is_terminated(facts->predecessor));
	check(is_terminated(facts->uuid) && is_terminated(facts->lineage));
	check(chaos_phase_word(facts->phase) && store_of(facts));
	return true;
}

static bool remove_pool(struct chaos_error *error)
{
	if (chaos_pool_remove(NULL, config, error))
		return false;
	check(ends_well && !pool_count);
	return true;
}

static bool list_pools(struct chaos_error *error)
{
	struct chaos_pool **pools = chaos_pool_list(NULL, error);
	size_t count = 0;

	if (!pools)
		return false;
	for (; pools[count]; count++) {
		const char *failure = chaos_pool_failure(pools[count]);

		check(chaos_pool_config(pools[count]));
		check(!failure || (strlen(failure) <= FAILURE_MAX && is_printable(failure)));
	}
	check(ends_well && count == pool_count);
	chaos_pool_list_free(pools);
	return true;
}

void fuzz_setup(void)
{
	packet_setup();
	config = chaos_config_parse("name = 'web'", NULL, NULL, NULL);
	check(config);
}

bool fuzz_target(struct bytes input)
{
	static bool (*const asks[])(struct chaos_error *) = { create, remove_pool, list_pools };
	const int room = 1 << 20;
	size_t ask = take_u8(&input) % COUNT_OF(asks);
	struct chaos_error error = NO_ERROR;
	bool accepted;
	int ends[2];

	check(!socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends));
	setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &room, sizeof(room));
	client_end = ends[0];
	queue_answer(ends[1], input);
	accepted = asks[ask](&error);
	/* A later chaosd may have more codes. */
	if (error.code > CHAOS_ERROR_CANNOT_RUN)
		error.code = CHAOS_ERROR_SYSTEM;
	if (!accepted)
		check_error(&error);
	close_fd(&ends[0]);
	close_fd(&ends[1]);
	return accepted;
}
