// SPDX-License-Identifier: BSD-2-Clause
/*
 * Steering a service's packets on a managed network, by routes to a tap that come before and after
 * its vif's. The firewall takes the tap for a vif, so it has passed all that is held.
 */
#include "keeper.h"

#include "base/prefix.h"
#include "netlink.h"

#include <linux/ip.h>

#define DIVERTED (CHAOS_NETWORK_METRIC - 1)
/* For the moment in which a guest has ended, and we are yet to hear of it. */
#define FALLBACK (CHAOS_NETWORK_METRIC + 1)
#define GATEWAY 1
/* Each route has the MTU of its service's vif. */
#define TAP_MTU 65521

static int add_tap(struct tap *tap)
{
	/* For a port that is published on loopback. */
	const struct netlink_attribute *settings =
		NETLINK_LIST(NETLINK_U32(IPV4_DEVCONF_ROUTE_LOCALNET, 1));
	const struct netlink_attribute *ipv4 =
		NETLINK_LIST({ IFLA_INET_CONF | NLA_F_NESTED, settings, 0 });
	const struct netlink_attribute *link = NETLINK_LIST(
		NETLINK_U32(IFLA_GROUP, CHAOS_NETWORK_GROUP), NETLINK_U32(IFLA_MTU, TAP_MTU),
		{ IFLA_AF_SPEC | NLA_F_NESTED, NETLINK_LIST({ AF_INET | NLA_F_NESTED, ipv4, 0 }),
		  0 });

	if (tap_open(tap))
		return -1;
	if (netlink_set_link(tap->index, IFF_UP, IFF_UP, link))
		return report("cannot set up a tap for the managed networks: %m");
	return 0;
}

static int change_route(int type, const struct listing *entry, uint32_t metric)
{
	const struct rtmsg header = { AF_INET,
				      32,
				      .rtm_table = RT_TABLE_MAIN,
				      .rtm_protocol = RTPROT_BOOT,
				      .rtm_scope = RT_SCOPE_LINK,
				      .rtm_type = RTN_UNICAST };
	uint32_t mtu = chaos_config_number(entry->config, CHAOS_CONFIG_VIF_MTU, entry->vif);
	const struct netlink_attribute *metrics =
		NETLINK_LIST(NETLINK_U32(RTAX_MTU, mtu ?: ETH_DATA_LEN));
	struct prefix own, gateway;

	prefix_parse(&own, chaos_reservation_address(entry->reservation));
	gateway = prefix_nth(&own, GATEWAY);
	return netlink_call(
		type, type == RTM_NEWROUTE ? NLM_F_CREATE | NLM_F_REPLACE : 0, &header,
		.attributes = NETLINK_LIST({ RTA_DST, &entry->address, sizeof(entry->address) },
					   { RTA_PREFSRC, gateway.bytes, sizeof(entry->address) },
					   NETLINK_U32(RTA_OIF, entry->tap->index),
					   NETLINK_U32(RTA_PRIORITY, metric),
					   { RTA_METRICS | NLA_F_NESTED, metrics, 0 }));
}

/* So a frame on the tap is just what it would be on the vif. */
static int fix_neighbour(const struct listing *entry)
{
	const struct ndmsg header = { AF_INET, .ndm_ifindex = entry->tap->index,
				      .ndm_state = NUD_PERMANENT };

	return netlink_call(
		RTM_NEWNEIGH, NLM_F_CREATE | NLM_F_REPLACE, &header,
		.attributes = NETLINK_LIST({ NDA_DST, &entry->address, sizeof(entry->address) },
					   { NDA_LLADDR, &entry->mac, ETH_ALEN }));
}

static int divert(const struct listing *entry)
{
	if (fix_neighbour(entry) || change_route(RTM_NEWROUTE, entry, FALLBACK) ||
	    change_route(RTM_NEWROUTE, entry, DIVERTED))
		return report("%s: cannot divert its traffic: %m", entry->name);
	return 0;
}

/* In a removal, the metric 0 stands for the lowest that the tap has. */
static bool restore(const struct listing *entry, UNUSED unsigned int vif)
{
	change_route(RTM_DELROUTE, entry, DIVERTED);
	return !change_route(RTM_NEWROUTE, entry, FALLBACK);
}

static void forget(const struct listing *entry)
{
	change_route(RTM_DELROUTE, entry, FALLBACK);
	change_route(RTM_DELROUTE, entry, DIVERTED);
}

const struct steering route_steering = { add_tap, divert, restore, forget };
