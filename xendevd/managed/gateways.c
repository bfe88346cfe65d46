// SPDX-License-Identifier: BSD-2-Clause
/*
 * Dom0's own place on each network: its first address, on one dummy interface, and a route that
 * keeps the addresses which no guest has from leaving by the default route.
 */
#include "../routing.h"
#include "managed.h"
#include "netlink.h"

static int make_link(void)
{
	const struct ifinfomsg header = { .ifi_flags = IFF_UP, .ifi_change = IFF_UP };
	const struct netlink_attribute *kind =
		NETLINK_LIST({ IFLA_INFO_KIND, "dummy", sizeof("dummy") });

	if (netlink_call(RTM_NEWLINK, NLM_F_CREATE, &header,
			 .attributes =
				 NETLINK_LIST({ IFLA_IFNAME, NETWORKS_LINK, sizeof(NETWORKS_LINK) },
					      { IFLA_LINKINFO | NLA_F_NESTED, kind, 0 })))
		return -1;
	return link_index(NETWORKS_LINK);
}

static bool is_wanted(const struct vector *networks, const struct prefix *gateway)
{
	for (const struct network *each = networks->items; each && each->name[0]; each++) {
		struct prefix own =
			prefix_nth(gateway->family == AF_INET ? &each->subnet : &each->subnet6,
				   NETWORK_GATEWAY);

		if (!memcmp(&own, gateway, sizeof(own)))
			return true;
	}
	return false;
}

/* Each address has its subnet's length, and so says which route goes with it. */
static int remove_others(int index, const struct vector *networks)
{
	cleanup_vector struct vector addresses = { 0 };

	if (routing_list_addresses(index, &addresses))
		return -1;
	for (const struct prefix *each = addresses.items; each && each->family; each++) {
		if (is_wanted(networks, each))
			continue;
		routing_remove(&(struct route){ prefix_subnet(each), .type = RTN_UNREACHABLE });
		if (routing_remove_address(index, each))
			return -1;
	}
	return 0;
}

static int add(int index, const struct prefix *subnet)
{
	struct prefix gateway = prefix_nth(subnet, NETWORK_GATEWAY);

	if (!subnet->family)
		return 0;
	return routing_add_address(index, &gateway) ?:
		       routing_replace(&(struct route){ *subnet, .type = RTN_UNREACHABLE }, NULL,
				       NETWORKS_METRIC);
}

int gateways_set(const struct vector *networks, struct chaos_error *error)
{
	int index = networks->count ? make_link() : link_index(NETWORKS_LINK), result = 0;

	if (index < 0)
		return networks->count ? error_errno(error, "cannot make " NETWORKS_LINK) : 0;
	if (remove_others(index, networks))
		return error_errno(error, "cannot remove an address from " NETWORKS_LINK);
	for (const struct network *each = networks->items; each && each->name[0]; each++)
		if (add(index, &each->subnet) || add(index, &each->subnet6))
			result = error_errno(error,
					     "cannot give Domain-0 its address on network \"%s\"",
					     each->name);
	return result;
}
