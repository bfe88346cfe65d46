/* SPDX-License-Identifier: BSD-2-Clause */
/* The process that reads packets. It has one thread, and waits only in its event loop. */
#ifndef WAKE_FRONT_H
#define WAKE_FRONT_H

#include <sys/types.h>

#include "../link.h"
#include "event_loop.h"
#include "zone.h"

/* What one source may bring before the others get their turn. */
#define TURN 64
/* How often it looks for queries and clients that have waited too long, while there are any. */
#define EXPIRY_MS 500

struct front {
	const struct catalog *catalog;
	struct board *board;
	struct zone *zone;
	int keeper; /* a socket */
	int udp, tcp;
	sd_event *loop;
	sd_event_source *expiry;
};

/* front.c */
/* Open the two DNS sockets. */
int front_listen(struct front *front, const struct options *options);
/* Give up root, say so to the keeper with one byte, and serve until that closes its socket. */
int front_run(struct front *front, const struct options *options);

/* Where a reply goes. */
struct asker {
	uint64_t client; /* a TCP client's number, or 0 for UDP */
	union socket_address address;
	socklen_t address_size;
	/* The address that it asked at, for a socket that has several. */
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct in6_pktinfo))];
	size_t control_size;
};

/* queries.c: those that wait for the keeper. */
/* False if it is malformed. Otherwise it gets one reply, now or later. */
bool queries_take(struct front *front, const struct asker *asker, const struct dns_message *query);
void queries_settle(struct front *front, const struct verdict *verdict);
/* Fail those that have waited too long. Returns whether any are left. */
bool queries_expire(struct front *front);

/* udp.c */
int udp_receive(sd_event_source *source, int fd, uint32_t events, void *front);
void udp_reply(struct front *front, const struct asker *asker, const struct dns_message *reply);

/* tcp.c */
int tcp_accept(sd_event_source *source, int fd, uint32_t events, void *front);
/* Drop the clients that are too slow. Returns whether any are left. */
bool tcp_expire(void);
void tcp_reply(const struct asker *asker, const struct dns_message *reply);

#endif
