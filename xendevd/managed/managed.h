/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Managed networks. Each vif is a link of its own, with a route to its guest and a fixed neighbour.
 * So no frame reaches a guest that it is not meant for, and a plug costs the same however many
 * there are. managed.c holds one lock around all else that is declared here.
 */
#ifndef MANAGED_MANAGED_H
#define MANAGED_MANAGED_H

#include "../network.h"
#include "../nft.h"
#include "marks.h"
#include "member.h"
#include "state/network.h"

/* gateways.c: give Dom0 each network's first address, and remove those of networks that are gone.
 */
int gateways_set(const struct vector *networks, struct chaos_error *error);

/* guard.c */
int guard_install(struct chaos_error *error);

/* uplinks.c */
/* Have the host's interfaces forward for guests, and list those that lead out, as `char[IFNAMSIZ]`.
 */
int uplinks_open(bool with_ipv6, struct vector *uplinks, struct chaos_error *error);

/* rules.c */
int rules_load(const struct vector *networks, const struct vector *uplinks,
	       struct chaos_error *error);
/* Docker has iptables drop all that is forwarded but its own. */
void rules_get_past_docker(void);
/* Make conntrack's table large enough for this many vifs. */
void rules_make_room(size_t members);

/* access.c: a vif's own part of the rules. Doing either again is harmless. */
int access_grant(const struct member *member, struct chaos_error *error);
int access_revoke(const struct member *member, struct chaos_error *error);

/* Take the next of a member's or a reservation's ports. */
bool next_port(const char **words, struct published_port *port);
/* Its map, whose name starts with `kind`, and its key, with the element's brace left open. */
struct short_text port_key(const char *kind, const struct service_address *port);
int forget_udp_flows(const char *ports, struct chaos_error *error);

/* sockets.c. An owner is a vif's index, or for reservations a negative number. */
void sockets_hold(int owner, const char *ports);
void sockets_close(int owner);

/* reserved.c */
bool reserved_exist(void);
/* Publish the ports of the reservations that are in force, and remove those that are not. */
int reserved_publish(struct chaos_error *error);

/* path.c: its sysctls, routes and neighbours. They go with its interface. */
int path_open(const struct member *member, const struct link *link, bool is_new,
	      struct chaos_error *error);
void path_close(const struct member *member, const struct link *link);

#endif
