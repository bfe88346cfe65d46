/* SPDX-License-Identifier: BSD-2-Clause */
/* Sockets that serve every network. Those that return an int give -1 with errno. */
#ifndef NETD_SOCKET_H
#define NETD_SOCKET_H

#include <sys/socket.h>

#include "base/prefix.h"

/* The user of all that reads packets. */
#define PACKET_USER "nobody"

union any_address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

/* The two ends of a datagram. */
struct peer {
	struct prefix address, local;
	uint16_t port;
	int index; /* of the interface, or 0 for the one that the routes say */
};

static inline int family_at(int place)
{
	return place ? AF_INET6 : AF_INET;
}

static inline int socket_set(int fd, int level, int option, int value)
{
	return setsockopt(fd, level, option, &value, sizeof(value));
}

struct prefix address_in(const union any_address *address);
union any_address address_with_port(const struct prefix *address, uint16_t port, int index);

/* One that does not block, on all addresses. SOCK_RAW is for ICMPv6, and has no port. */
int socket_open(int family, int type, uint16_t port);
/* The same, but it hears only what the firewall of the managed networks has passed. */
int socket_open_guarded(int family, int type, uint16_t port);

/* One that does not fit comes out empty. */
ssize_t socket_receive(int fd, void *bytes, size_t room, struct peer *peer);
void socket_send(int fd, const void *bytes, size_t size, const struct peer *peer);

#endif
