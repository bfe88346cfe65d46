/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The managed networks. Each is a file in NETWORKS_FOLDER, which never changes: see
 * docs/internals/formats.md. xendevd and chaos-netd follow that folder.
 */
#ifndef STATE_NETWORK_H
#define STATE_NETWORK_H

#include "base/prefix.h"
#include "base/vector.h"
#include "config/config.h"
#include "state/folders.h"

#define NETWORKS_FOLDER STATE_FOLDER "/networks"
#define NETWORKS_MAX 256
#define NETWORK_DEFAULT "default"
/* The interface that has the gateways' addresses, and the metric of the subnets' own routes. */
#define NETWORKS_LINK "chaosnet"
#define NETWORKS_METRIC 25448
/* The numbers in a subnet of Dom0's address, which is also the resolver's, and of the guests'. */
#define NETWORK_GATEWAY 1
#define NETWORK_FIRST_GUEST 2
/* For IPv6, each vif has this. */
#define NETWORK_ROUTER6 "fe80::1"
#define NETWORK_DHCP_SERVER "/usr/sbin/dnsmasq"

struct network {
	char name[CONFIG_NETWORK_MAX + 1];
	struct prefix subnet;
	struct prefix subnet6; /* with no family if it has none. A guest has one number in both */
	bool is_internal;
};

/* One more than the highest number that a guest can have. */
static inline uint32_t network_end(const struct network *network)
{
	return (1U << (32 - network->subnet.bits)) - 1;
}

/* The first call on a host makes the folder, with NETWORK_DEFAULT in it. */
int networks_open(struct chaos_error *error);
int network_read(struct network *network, const char *name, struct chaos_error *error);
/* Add each to a vector, by name. It makes nothing, and a damaged file fails it. */
int networks_list(struct vector *networks, struct chaos_error *error);

/* These need the lock of FOLDER_ADDRESSES. */
int network_write(const struct network *network, struct chaos_error *error);
int network_erase(const struct network *network, struct chaos_error *error);

/* A saved guest's address is the last to be given to another, also after a reboot. */
void address_set_aside(const char *network, const struct prefix *address);
bool address_is_aside(const char *network, const struct prefix *address);
void address_take_back(const char *network, const struct prefix *address);
/* The address that was last reserved for a name, in any case. That outlasts a reboot too. */
int address_remember(const char *network, const char *name, const struct prefix *address);
bool address_recall(const char *network, const char *name, struct prefix *address);

/* subnet.c */
/* Read SUBNET into the member of its family, or refuse one that cannot serve. */
int subnet_parse(struct network *network, const char *text, struct chaos_error *error);
/* Refuse one that overlaps a route of this host, other than those of managed networks. */
int subnet_check_routes(const struct prefix *subnet, struct chaos_error *error);
int subnet_choose(struct prefix *subnet, struct chaos_error *error);

#endif
