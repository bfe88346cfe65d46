/* SPDX-License-Identifier: BSD-2-Clause */
/* The network namespace that CNI or Docker sets up, and the guest that takes its place. */
#ifndef SHIM_NETWORK_H
#define SHIM_NETWORK_H

#include <net/if.h>

#include "spec.h"

#define NETWORK_LINKS_MAX 8

/* namespace.c */
/* A thread in the namespace, whose id stands for a task's process. */
struct stand_in {
	pid_t id;
	int release;
};

/* The first opens the namespace at `path`, or with NULL makes an empty one. */
int stand_in_start(struct stand_in *stand_in, const char *path, struct chaos_error *error);
void stand_in_stop(struct stand_in *stand_in);
int namespace_fd(void);
/* Run it with this thread, and netlink.h's socket, in the namespace. */
int namespace_visit(int (*run)(void *context, struct chaos_error *error), void *context,
		    struct chaos_error *error);

/* network.c. Zero it to start. */
struct network {
	struct network_link {
		char name[IFNAMSIZ], mac[sizeof("00:00:00:00:00:00")];
		int index;
		uint32_t mtu;
	} links[NETWORK_LINKS_MAX];
	size_t count;
	bool has_resolver; /* Docker's */
	struct vector messages; /* of rtnetlink: addresses, rules, routes and fixed neighbours */
};

int network_survey(struct network *network, struct chaos_error *error);
/* Move the guest's vifs in, which are in the order of the links, and join each to its link. */
int network_join(const struct network *network, uint32_t domid, struct chaos_error *error);
/* Give the guest's interfaces the links' names, addresses and routes. */
int network_configure(const struct network *network, struct chaos_error *error);
void network_free(struct network *network);

/* forward.c: pass each connection to the namespace's loopback on to the guest's. */
int forward_start(struct chaos_error *error);
/* Join a socket to the one that the request names in the guest. It takes both over, and returns
 * their number, or 0. */
uint32_t forward_connection(int fd, struct json_object *request, struct chaos_error *error);

/* resolver.c */
bool resolver_is_named(const struct spec *spec);
int resolver_start(struct chaos_error *error);

#endif
