/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernel's routes, addresses and NDP proxies. These return -1 and set errno. */
#ifndef XENDEVD_ROUTING_H
#define XENDEVD_ROUTING_H

#include <stdbool.h>
#include <stdint.h>

#include "base/vector.h"

struct prefix {
	int family;
	unsigned int bits;
	uint8_t bytes[16];
};

struct route {
	struct prefix to;
	int type; /* RTN_* */
	int index; /* of its interface, or 0 */
};

unsigned int prefix_host_bits(int family);
/* Whether the first `bits` bits are the same. */
bool prefix_matches(const struct prefix *a, const struct prefix *b, unsigned int bits);

/* Where a packet to the prefix's first address would go. */
int routing_look_up(const struct prefix *to, struct route *route);
/* Add each route of the main table to a vector. */
int routing_list(int family, struct vector *routes);
/* `source` may be NULL. */
int routing_add(int index, const struct prefix *to, const struct prefix *source);

/* An interface's first global address of a family. EADDRNOTAVAIL if it has none. */
int routing_find_address(int index, int family, struct prefix *address);
int routing_add_address(int index, const struct prefix *address);

/* A proxy is given as a route to its address from the interface that answers for it. */
int routing_add_proxy(const struct route *proxy);
int routing_remove_proxy(const struct route *proxy);
/* Only those that were added here. */
int routing_list_proxies(struct vector *proxies);

#endif
