// SPDX-License-Identifier: BSD-2-Clause
/* DNS over TCP. A client has one query under way at a time. */
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "front.h"

#define PATIENCE_US (10 * 1000000ULL)

struct client {
	struct peer peer;
	sd_event_source *source, *timer; /* both are off while it waits for a reply */
	struct stream query;
};

ssize_t stream_read(struct stream *stream, int fd, size_t limit)
{
	const size_t start = sizeof(stream->prefix);

	for (;;) {
		size_t size = stream->prefix[0] << 8 | stream->prefix[1];
		ssize_t got;

		if (stream->received < start) {
			got = read(fd, stream->prefix + stream->received, start - stream->received);
		} else if (!size || size > limit) {
			return -1;
		} else if (stream->received == start + size) {
			return (ssize_t)size;
		} else {
			stream->bytes = stream->bytes ?: malloc(size);
			if (!stream->bytes)
				return -1;
			got = read(fd, stream->bytes + stream->received - start,
				   start + size - stream->received);
		}
		if (got <= 0)
			return got && errno == EAGAIN ? 0 : -1;
		stream->received += got;
	}
}

bool stream_write(int fd, const uint8_t *bytes, size_t size)
{
	uint16_t prefix = htons(size);
	struct iovec parts[] = { { &prefix, sizeof(prefix) }, { (void *)bytes, size } };
	const struct msghdr header = { .msg_iov = parts, .msg_iovlen = COUNT_OF(parts) };

	return sendmsg(fd, &header, MSG_NOSIGNAL) == (ssize_t)(sizeof(prefix) + size);
}

static void drop(struct client *client)
{
	sd_event_source_disable_unref(client->source);
	sd_event_source_disable_unref(client->timer);
	share_give_back(&client->peer.address);
	free(client->query.bytes);
	free(client);
}

static int on_silence(UNUSED sd_event_source *source, UNUSED uint64_t time, void *client)
{
	drop(client);
	return 0;
}

static int on_bytes(sd_event_source *source, int fd, UNUSED uint32_t events, void *context)
{
	struct client *client = context;
	ssize_t size = stream_read(&client->query, fd, QUERY_MAX);
	cleanup_free uint8_t *bytes = NULL;

	if (size < 0)
		drop(client);
	if (size <= 0)
		return 0;
	bytes = client->query.bytes;
	client->query = (struct stream){ 0 };
	sd_event_source_set_enabled(source, SD_EVENT_OFF);
	sd_event_source_set_enabled(client->timer, SD_EVENT_OFF);
	query_take(&(struct asker){ client->peer, .client = client }, bytes, size);
	return 0;
}

/* A client whose socket is full is not reading its replies. */
void tcp_reply(struct client *client, const uint8_t *bytes, size_t size)
{
	if (!size || !stream_write(sd_event_source_get_io_fd(client->source), bytes, size)) {
		drop(client);
		return;
	}
	sd_event_source_set_enabled(client->source, SD_EVENT_ON);
	sd_event_source_set_time_relative(client->timer, PATIENCE_US);
	sd_event_source_set_enabled(client->timer, SD_EVENT_ONESHOT);
}

int tcp_accept(UNUSED sd_event_source *source, int listener, UNUSED uint32_t events,
	       UNUSED void *context)
{
	union any_address remote = { 0 }, local = { 0 };
	cleanup_close int fd =
		accept4(listener, &remote.any, &(socklen_t){ sizeof(remote) }, SOCK_NONBLOCK);
	struct client *client = allocate(sizeof(*client), NULL);

	if (client && fd >= 0 && !getsockname(fd, &local.any, &(socklen_t){ sizeof(local) }))
		client->peer = (struct peer){ address_in(&remote), .local = address_in(&local) };
	if (!client || !client->peer.address.family || !share_take(&client->peer.address)) {
		free(client);
		return 0;
	}
	if (sd_event_add_time_relative(front_loop, &client->timer, CLOCK_MONOTONIC, PATIENCE_US, 0,
				       on_silence, client) < 0 ||
	    sd_event_add_io(front_loop, &client->source, fd, EPOLLIN, on_bytes, client) < 0) {
		drop(client);
		return 0;
	}
	sd_event_source_set_io_fd_own(client->source, true);
	take_fd(&fd);
	return 0;
}
