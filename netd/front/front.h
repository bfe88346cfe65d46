/* SPDX-License-Identifier: BSD-2-Clause */
/* The process that reads DNS packets. It has one thread. */
#ifndef NETD_FRONT_H
#define NETD_FRONT_H

#include "../link.h"
#include "event_loop.h"

#define QUERY_MAX 1232
#define REPLY_MAX 65535

extern sd_event *front_loop;
extern int front_link;

/* Where a reply goes. */
struct asker {
	struct peer peer;
	int udp; /* a socket, unless there is a client */
	struct client *client; /* over TCP, or NULL */
};

/* front.c */
/* Each query gets one call of this, now or later. An empty reply ends a client. */
void reply_to(const struct asker *asker, const uint8_t *bytes, size_t size);

/* query.c */
void query_take(const struct asker *asker, const uint8_t *bytes, size_t size);
/* Tell the asker that its query has failed. */
void query_fail(const struct asker *asker, const uint8_t *bytes, size_t size);

/* forward.c: ask the host's resolvers in turn, by the asker's own protocol. */
void forward_query(const struct asker *asker, const uint8_t *bytes, size_t size,
		   const struct upstreams *upstreams);

/* shares.c: an address has a share of the sockets that wait. False if it has used that up. */
bool share_take(const struct prefix *address);
void share_give_back(const struct prefix *address);

/* tcp.c */
int tcp_accept(sd_event_source *source, int fd, uint32_t events, void *context);
void tcp_reply(struct client *client, const uint8_t *bytes, size_t size);

/* A message that is arriving over TCP. Zero it to start, and free its bytes. */
struct stream {
	uint8_t prefix[2];
	size_t received;
	uint8_t *bytes;
};

/* Returns its size once it is whole, 0 until then, and -1 at the end or if it is too large. */
ssize_t stream_read(struct stream *stream, int fd, size_t limit);
/* False unless the socket takes all of it at once. */
bool stream_write(int fd, const uint8_t *bytes, size_t size);

#endif
