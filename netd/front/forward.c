// SPDX-License-Identifier: BSD-2-Clause
/* Passing a query to the host's resolvers, from a new port with a new ID. Nothing is cached. */
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "dns.h"
#include "front.h"

#define PATIENCE_US (2 * 1000000ULL)
#define LAST_PATIENCE_US (10 * 1000000ULL)

struct forward {
	struct asker asker;
	struct upstreams upstreams;
	unsigned int first, tries;
	sd_event_source *source, *timer;
	struct stream reply;
	uint16_t own_id; /* the asker's */
	size_t size;
	uint8_t bytes[];
};

/* The one that answered last is asked first, so one that is down delays few queries. */
static unsigned int favourite;

static void try_next(struct forward *forward);

static void end_try(struct forward *forward)
{
	forward->source = sd_event_source_disable_unref(forward->source);
	forward->timer = sd_event_source_disable_unref(forward->timer);
	free(forward->reply.bytes);
	forward->reply = (struct stream){ 0 };
}

static void finish(struct forward *forward, uint8_t *reply, size_t size)
{
	/* A client has its share already. */
	if (!forward->asker.client)
		share_give_back(&forward->asker.peer.address);
	LDNS_ID_SET(reply ?: forward->bytes, forward->own_id);
	if (reply)
		reply_to(&forward->asker, reply, size);
	else
		query_fail(&forward->asker, forward->bytes, forward->size);
	end_try(forward);
	free(forward);
}

static bool answers(const struct forward *forward, const uint8_t *reply, ssize_t size)
{
	return size >= LDNS_HEADER_SIZE && LDNS_QR_WIRE(reply) &&
	       LDNS_ID_WIRE(reply) == LDNS_ID_WIRE(forward->bytes);
}

static void take_reply(struct forward *forward, uint8_t *reply, ssize_t size)
{
	bool is_reply = answers(forward, reply, size);
	bool is_good = is_reply && LDNS_RCODE_WIRE(reply) != LDNS_RCODE_SERVFAIL &&
		       LDNS_RCODE_WIRE(reply) != LDNS_RCODE_REFUSED;
	if (is_good)
		favourite = (forward->first + forward->tries - 1) % forward->upstreams.count;
	if (is_good || (is_reply && forward->tries == forward->upstreams.count))
		finish(forward, reply, size);
	else
		try_next(forward);
}

static int on_datagram(UNUSED sd_event_source *source, int fd, UNUSED uint32_t events,
		       void *forward)
{
	static uint8_t reply[REPLY_MAX];
	ssize_t size = read(fd, reply, sizeof(reply));

	/* A stray datagram does not end the wait. */
	if (size < 0 ? errno != EAGAIN : answers(forward, reply, size))
		take_reply(forward, reply, size);
	return 0;
}

static int on_stream(sd_event_source *source, int fd, uint32_t events, void *context)
{
	struct forward *forward = context;
	ssize_t size;

	if (events & EPOLLOUT) {
		sd_event_source_set_io_events(source, EPOLLIN);
		size = stream_write(fd, forward->bytes, forward->size) ? 0 : -1;
	} else {
		size = stream_read(&forward->reply, fd, REPLY_MAX);
	}
	if (size)
		take_reply(forward, forward->reply.bytes, size);
	return 0;
}

static int on_silence(UNUSED sd_event_source *source, UNUSED uint64_t time, void *forward)
{
	try_next(forward);
	return 0;
}

static bool send_to(struct forward *forward, const union any_address *upstream, bool is_last)
{
	bool is_tcp = forward->asker.client;
	cleanup_close int fd = socket(upstream->any.sa_family,
				      (is_tcp ? SOCK_STREAM : SOCK_DGRAM) | SOCK_NONBLOCK, 0);

	if (fd < 0 || random_bytes(forward->bytes, sizeof(forward->own_id)) ||
	    (connect(fd, &upstream->any, sizeof(*upstream)) && errno != EINPROGRESS) ||
	    (!is_tcp && write(fd, forward->bytes, forward->size) < 0) ||
	    sd_event_add_io(front_loop, &forward->source, fd, is_tcp ? EPOLLOUT : EPOLLIN,
			    is_tcp ? on_stream : on_datagram, forward) < 0)
		return false;
	sd_event_source_set_io_fd_own(forward->source, true);
	take_fd(&fd);
	return sd_event_add_time_relative(front_loop, &forward->timer, CLOCK_MONOTONIC,
					  is_last ? LAST_PATIENCE_US : PATIENCE_US, 0, on_silence,
					  forward) >= 0;
}

static void try_next(struct forward *forward)
{
	const struct upstreams *upstreams = &forward->upstreams;

	while (forward->tries < upstreams->count) {
		unsigned int place = (forward->first + forward->tries++) % upstreams->count;

		end_try(forward);
		if (send_to(forward, &upstreams->each[place], forward->tries == upstreams->count))
			return;
	}
	finish(forward, NULL, 0);
}

void forward_query(const struct asker *asker, const uint8_t *bytes, size_t size,
		   const struct upstreams *upstreams)
{
	struct forward *forward = allocate(sizeof(*forward) + size, NULL);

	if (!forward || !(asker->client || share_take(&asker->peer.address))) {
		free(forward);
		query_fail(asker, bytes, size);
		return;
	}
	*forward = (struct forward){ *asker, *upstreams, favourite, .own_id = LDNS_ID_WIRE(bytes),
				     .size = size };
	memcpy(forward->bytes, bytes, size);
	try_next(forward);
}
