// SPDX-License-Identifier: BSD-2-Clause
/* The kernel's path between a vif and the rest of its network. */
#include <linux/ip.h>

#include "../routing.h"
#include "managed.h"
#include "netlink.h"

#define IPV6_LEAST_MTU 1280
#define NO_ADDRESS_OF_ITS_OWN "1" /* an addr_gen_mode */

#define LOOSE "2" /* an rp_filter */

_Static_assert(MANAGED_GROUP == CHAOS_NETWORK_GROUP, "chaos.h has promised it");

/* One request, where each file in /proc/sys would take three. */
static int set_ipv4(const struct member *member, bool is_member)
{
	const struct netlink_attribute *settings = NETLINK_LIST(
		NETLINK_U32(IPV4_DEVCONF_FORWARDING, is_member),
		NETLINK_U32(IPV4_DEVCONF_PROXY_ARP, is_member),
		/* For a port that is published on loopback. */
		NETLINK_U32(IPV4_DEVCONF_ROUTE_LOCALNET, is_member && member->ports[0]));
	const struct netlink_attribute *ipv4 =
		NETLINK_LIST({ IFLA_INET_CONF | NLA_F_NESTED, settings, 0 });

	return netlink_set_link(
		member->index, 0, 0,
		NETLINK_LIST(NETLINK_U32(IFLA_GROUP, is_member ? MANAGED_GROUP : 0),
			     { IFLA_AF_SPEC | NLA_F_NESTED,
			       NETLINK_LIST({ AF_INET | NLA_F_NESTED, ipv4, 0 }), 0 }));
}

static int set_ipv6(const struct link *link, struct chaos_error *error)
{
	struct prefix router;

	if (link->mtu < IPV6_LEAST_MTU)
		return error_invalid(error, "IPv6 needs an mtu of at least %d", IPV6_LEAST_MTU);
	prefix_parse(&router, NETWORK_ROUTER6 "/64");
	if (link_set_sysctl(link, "ipv6", "accept_ra", "0") ||
	    link_set_sysctl(link, "ipv6", "forwarding", "1") ||
	    link_set_sysctl(link, "ipv6", "addr_gen_mode", NO_ADDRESS_OF_ITS_OWN) ||
	    link_set_sysctl(link, "ipv6", "disable_ipv6", "0") ||
	    routing_add_address(link->index, &router))
		return error_errno(error, "cannot turn on IPv6");
	return 0;
}

/* A new member replaces the route of a shell that has given its address up, and keeps it. */
static int add_route(const struct member *member, const struct prefix *address, bool is_new)
{
	const struct route route = { prefix_host(address), RTN_UNICAST, member->index };
	struct prefix gateway = prefix_nth(address, NETWORK_GATEWAY);

	if (is_new ? routing_replace(&route, &gateway, CHAOS_NETWORK_METRIC) :
		     routing_offer(&route, &gateway, CHAOS_NETWORK_METRIC))
		return -1;
	return routing_fix_neighbour(member->index, address, member->mac);
}

/*
 * While a reservation's maker routes the address to itself, reverse path filtering would drop all
 * that the guest sends. Even the loose kind does so on an interface that has no address.
 */
static int allow_diversion(const struct member *member, const struct link *link)
{
	struct prefix gateway = prefix_nth(&member->address, NETWORK_GATEWAY);

	gateway = prefix_host(&gateway);
	return link_set_sysctl(link, "ipv4", "rp_filter", LOOSE) ?:
		       routing_add_address(member->index, &gateway);
}

int path_open(const struct member *member, const struct link *link, bool is_new,
	      struct chaos_error *error)
{
	/* The kernel would let a neighbour's first packet wait for up to 0.8 s. */
	if (set_ipv4(member, true) || (member->is_reserved && allow_diversion(member, link)) ||
	    write_sysctl(formatted("/proc/sys/net/ipv4/neigh/%s/proxy_delay", link->name), "0"))
		return error_errno(error, "cannot make Domain-0 its router");
	if (member->address6.family ? set_ipv6(link, error) : link_turn_ipv6_off(link, error))
		return -1;
	if (link->stays_down)
		return 0;
	if (link_set_up(link) || add_route(member, &member->address, is_new) ||
	    (member->address6.family && add_route(member, &member->address6, is_new)))
		return error_errno(error, "cannot add its route");
	return 0;
}

static void remove_route(const struct member *member, const struct prefix *address)
{
	routing_remove(&(struct route){ prefix_host(address), RTN_UNICAST, member->index });
	routing_fix_neighbour(member->index, address, NULL);
}

void path_close(const struct member *member, const struct link *link)
{
	remove_route(member, &member->address);
	/* That takes its address, its routes and its neighbours. */
	if (member->address6.family) {
		link_turn_ipv6_off(link, NULL);
		link_set_sysctl(link, "ipv6", "forwarding", "0");
	}
	set_ipv4(member, false);
}
