// SPDX-License-Identifier: BSD-2-Clause
/* DNS over TCP. A client has one query under way at a time. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "front.h"

#define PATIENCE_MS 10000
#define PREFIX 2 /* the bytes of a message's length */

static struct client {
	uint64_t number; /* 0 in a free place */
	int64_t deadline;
	size_t received;
	int fd;
	bool awaits_reply;
	uint8_t bytes[PREFIX + DNS_MESSAGE_MAX];
} clients[CLIENTS_MAX];

static void drop(struct client *client)
{
	if (client->number)
		close(client->fd);
	client->number = 0;
	client->deadline = 0;
}

/* When all places are taken, the client that has been quiet longest gives way. */
void tcp_accept(struct front *front)
{
	int fd = accept4(front->tcp, NULL, NULL, SOCK_NONBLOCK);
	struct client *oldest = clients;
	static uint64_t accepted;

	if (fd < 0)
		return;
	for (struct client *client = clients; client < clients + CLIENTS_MAX; client++)
		if (client->deadline < oldest->deadline)
			oldest = client;
	drop(oldest);
	*oldest = (struct client){ ++accepted, now_ms() + PATIENCE_MS, .fd = fd };
}

bool tcp_prepare(struct pollfd polls[CLIENTS_MAX])
{
	bool has_clients = false;
	int64_t now = now_ms();

	for (size_t i = 0; i < CLIENTS_MAX; i++) {
		struct client *client = &clients[i];

		if (client->deadline <= now)
			drop(client);
		polls[i] =
			(struct pollfd){ client->number && !client->awaits_reply ? client->fd : -1,
					 POLLIN, 0 };
		has_clients |= client->number != 0;
	}
	return has_clients;
}

static size_t whole_size(const struct client *client)
{
	return PREFIX + (client->received < PREFIX ? 0 : client->bytes[0] << 8 | client->bytes[1]);
}

static void receive(struct front *front, struct client *client)
{
	struct dns_message query = { 0 };

	while (client->received < whole_size(client) &&
	       whole_size(client) <= sizeof(client->bytes)) {
		ssize_t size = read(client->fd, client->bytes + client->received,
				    whole_size(client) - client->received);

		if (size <= 0) {
			if (!size || errno != EAGAIN)
				drop(client);
			return;
		}
		client->received += size;
	}
	/* One that is too long comes out empty, and so malformed. */
	query.size = client->received - PREFIX;
	memcpy(query.bytes, client->bytes + PREFIX, query.size);
	client->received = 0;
	client->awaits_reply = true;
	client->deadline = now_ms() + PATIENCE_MS;
	if (!queries_take(front, &(struct asker){ .client = client->number }, &query))
		drop(client);
}

void tcp_serve(struct front *front, const struct pollfd polls[CLIENTS_MAX])
{
	for (size_t i = 0; i < CLIENTS_MAX; i++)
		if (polls[i].revents && clients[i].number)
			receive(front, &clients[i]);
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
		client->awaits_reply = false;
		if (send(client->fd, bytes, size, MSG_NOSIGNAL) != size)
			drop(client);
	}
}
