/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernel's routes, addresses and NDP proxies. These return -1 and set errno. */
#ifndef XENDEVD_ROUTING_H
#define XENDEVD_ROUTING_H

#include <stdbool.h>
#include <stdint.h>

#include "base/prefix.h"
#include "base/vector.h"

struct route {
	struct prefix to;
	int type; /* RTN_* */
	int index; /* of its interface, or 0 */
};

/* Where a packet to the prefix's first address would go. */
int routing_look_up(const struct prefix *to, struct route *route);
/* Add each route of the main table to a vector. */
int routing_list(int family, struct vector *routes);
/* `source` may be NULL. */
int routing_add(int index, const struct prefix *to, const struct prefix *source);

/* The same for any type of route, in the place of one to the same prefix with this metric. */
int routing_replace(const struct route *route, const struct prefix *source, uint32_t metric);
/* The same, but one that is there already stays. */
int routing_offer(const struct route *route, const struct prefix *source, uint32_t metric);
int routing_remove(const struct route *route);

/* An entry that no packet changes, and that needs no room in the table. NULL removes it. */
int routing_fix_neighbour(int index, const struct prefix *address, const uint8_t mac[6]);

/* An interface's first global address of a family. EADDRNOTAVAIL if it has none. */
int routing_find_address(int index, int family, struct prefix *address);
/* Add each of its global ones to a vector, with its prefix length. */
int routing_list_addresses(int index, struct vector *addresses);
/* The same with its secondary and link-local ones. */
int routing_list_every_address(int index, struct vector *addresses);
/* Only a link-local one brings a route to its prefix. */
int routing_add_address(int index, const struct prefix *address);
int routing_remove_address(int index, const struct prefix *address);

/* A proxy is given as a route to its address from the interface that answers for it. */
int routing_add_proxy(const struct route *proxy);
int routing_remove_proxy(const struct route *proxy);
/* Only those that were added here. */
int routing_list_proxies(struct vector *proxies);

#endif
