// SPDX-License-Identifier: BSD-2-Clause
#include "front.h"

#include "log.h"
#include "sandbox.h"

/* What one socket may bring before the others get their turn. */
#define TURN 64

sd_event *front_loop;
int front_link;

void reply_to(const struct asker *asker, const uint8_t *bytes, size_t size)
{
	if (asker->client)
		tcp_reply(asker->client, bytes, size);
	else if (size)
		socket_send(asker->udp, bytes, size, &asker->peer);
}

static int udp_receive(UNUSED sd_event_source *source, int fd, UNUSED uint32_t events,
		       UNUSED void *context)
{
	struct asker asker = { .udp = fd };
	uint8_t bytes[QUERY_MAX];

	for (int i = 0; i < TURN; i++) {
		ssize_t size = socket_receive(fd, bytes, sizeof(bytes), &asker.peer);

		if (size < 0)
			break;
		/* Dom0's own seems to have come by the interface that has the gateway. */
		asker.peer.index = 0;
		query_take(&asker, bytes, size);
	}
	return 0;
}

/* Findings are read where they are asked for, so the main process has gone. */
static int on_link(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		   UNUSED void *context)
{
	return sd_event_exit(front_loop, 0);
}

static int open_loop(const struct resolver_sockets *sockets, struct chaos_error *error)
{
	sd_event *loop = front_loop = event_loop_open(error);

	/* The first timer takes a system call that the filter will not allow. */
	if (!loop || !event_loop_watch(loop, front_link, on_link, NULL, error) ||
	    !event_loop_add_timer(loop, NULL, NULL, error))
		return -1;
	for (int i = 0; i < 2; i++)
		if ((sockets->udp[i] >= 0 &&
		     !event_loop_watch(loop, sockets->udp[i], udp_receive, NULL, error)) ||
		    (sockets->tcp[i] >= 0 &&
		     !event_loop_watch(loop, sockets->tcp[i], tcp_accept, NULL, error)))
			return -1;
	return 0;
}

int front_run(struct resolver_sockets sockets, int link)
{
	static const struct allowed_call calls[] = {
		{ .number = SCMP_SYS(connect) },
		{ .number = SCMP_SYS(getsockname) },
		{ SCMP_SYS(socket), { 0, SCMP_CMP_EQ, AF_INET, 0 } },
		{ SCMP_SYS(socket), { 0, SCMP_CMP_EQ, AF_INET6, 0 } },
	};
	struct chaos_error error;

	front_link = link;
	if (open_loop(&sockets, &error))
		return report("%s", error.message);
	if (sandbox_become(PACKET_USER) || sandbox_filter(calls, COUNT_OF(calls)))
		return -1;
	return sd_event_loop(front_loop);
}
