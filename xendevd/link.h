/* SPDX-License-Identifier: BSD-2-Clause */
/* Putting a network interface on its bridge, over netlink. */
#ifndef XENDEVD_LINK_H
#define XENDEVD_LINK_H

#include <stdint.h>

#include "chaos.h"

struct nl_sock;

struct link_request {
	const char *interface;
	const char *bridge;
	const char *new_name; /* or NULL */
	uint32_t mtu; /* 0 for the bridge's; link_plug() fills in what it used */
};

struct nl_sock *link_connect(struct chaos_error *error);
/* Doing it again for the same interface is harmless. */
int link_plug(struct nl_sock *netlink, struct link_request *request, struct chaos_error *error);

#endif
