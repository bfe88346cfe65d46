// SPDX-License-Identifier: BSD-2-Clause
/* DNS over TCP. A client has one query under way at a time. */
#include "front.h"

#define CLIENTS_MAX 64
#define PATIENCE_MS 10000
#define PREFIX 2 /* the bytes of a message's length */

static struct client {
	uint64_t number; /* 0 in a free place */
	struct front *front;
	int64_t deadline;
	size_t received;
	sd_event_source *source; /* off while it waits for a reply */
	uint8_t bytes[PREFIX + DNS_MESSAGE_MAX];
} clients[CLIENTS_MAX];

static void drop(struct client *client)
{
	if (client->number)
		sd_event_source_disable_unref(client->source);
	client->number = 0;
	client->deadline = 0;
}

bool tcp_expire(void)
{
	int64_t now = monotonic_ms();
	bool has_clients = false;

	for (struct client *client = clients; client < clients + CLIENTS_MAX; client++) {
		if (client->deadline <= now)
			drop(client);
		has_clients |= client->number != 0;
	}
	return has_clients;
}

static size_t whole_size(const struct client *client)
{
	return PREFIX + (client->received < PREFIX ? 0 : client->bytes[0] << 8 | client->bytes[1]);
}

static int receive(sd_event_source *source, int fd, UNUSED uint32_t events, void *context)
{
	struct client *client = context;
	struct dns_message query = { 0 };

	while (client->received < whole_size(client) &&
	       whole_size(client) <= sizeof(client->bytes)) {
		ssize_t size = read(fd, client->bytes + client->received,
				    whole_size(client) - client->received);

		if (size <= 0) {
			if (!size || errno != EAGAIN)
				drop(client);
			return 0;
		}
		client->received += size;
	}
	/* One that is too long comes out empty, and so malformed. */
	query.size = client->received - PREFIX;
	memcpy(query.bytes, client->bytes + PREFIX, query.size);
	client->received = 0;
	sd_event_source_set_enabled(source, SD_EVENT_OFF);
	client->deadline = monotonic_ms() + PATIENCE_MS;
	if (!queries_take(client->front, &(struct asker){ .client = client->number }, &query))
		drop(client);
	return 0;
}

/* When all places are taken, the client that has been quiet longest gives way. */
int tcp_accept(sd_event_source *source, int listener, UNUSED uint32_t events, void *context)
{
	cleanup_close int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK);
	struct client *place = clients;
	struct front *front = context;
	static uint64_t accepted;

	if (fd < 0)
		return 0;
	for (struct client *client = clients; client < clients + CLIENTS_MAX; client++)
		if (client->deadline < place->deadline)
			place = client;
	drop(place);
	if (sd_event_add_io(front->loop, &source, fd, EPOLLIN, receive, place) < 0)
		return 0;
	sd_event_source_set_io_fd_own(source, true);
	take_fd(&fd);
	*place = (struct client){ ++accepted, front, monotonic_ms() + PATIENCE_MS,
				  .source = source };
	timer_start(front->expiry, EXPIRY_MS);
	return 0;
}

/* A client whose socket is full is not reading its replies. */
void tcp_reply(const struct asker *asker, const struct dns_message *reply)
{
	uint8_t bytes[PREFIX + DNS_MESSAGE_MAX] = { reply->size >> 8, reply->size };
	ssize_t size = PREFIX + reply->size;

	memcpy(bytes + PREFIX, reply->bytes, reply->size);
	for (struct client *client = clients; client < clients + CLIENTS_MAX; client++) {
		if (client->number != asker->client)
			continue;
		sd_event_source_set_enabled(client->source, SD_EVENT_ON);
		if (send(sd_event_source_get_io_fd(client->source), bytes, size, MSG_NOSIGNAL) !=
		    size)
			drop(client);
	}
}
