// SPDX-License-Identifier: BSD-2-Clause
#include "routing.h"

#include <errno.h>
#include <string.h>

#include "netlink.h"

/* That of xl's vif-route, so that the kernel refuses a second route from either of us. */
#define ROUTE_METRIC 2
/* Marks our proxies. No routing daemon has this number. */
#define OWN_PROTOCOL 199

struct listing {
	struct vector *routes;
	bool is_short; /* memory ran out */
	bool takes_all; /* addresses, and not just those that can be a source */
};

static size_t size_of(int family)
{
	return prefix_host_bits(family) / 8;
}

static void take_route(struct nlmsghdr *reply, void *context)
{
	const struct rtmsg *header = nlmsg_data(reply);
	size_t size = size_of(header->rtm_family);
	const void *to = netlink_value(reply, sizeof(*header), RTA_DST, size);
	const int *index = netlink_value(reply, sizeof(*header), RTA_OIF, sizeof(*index));
	struct route *route = context;

	*route = (struct route){
		.to = { .family = header->rtm_family, .bits = header->rtm_dst_len },
		.type = header->rtm_type,
		.index = index ? *index : 0,
	};
	if (to)
		memcpy(route->to.bytes, to, size);
}

static void list_route(struct nlmsghdr *reply, void *context)
{
	struct listing *listing = context;
	struct route route;

	take_route(reply, &route);
	listing->is_short |= vector_add(listing->routes, &route, sizeof(route));
}

static int list(int type, const void *header, size_t header_size,
		void (*add)(struct nlmsghdr *reply, void *context), struct listing listing)
{
	if (netlink_send(&(struct netlink_request){ type, NLM_F_DUMP, header, header_size, NULL,
						    add, &listing }))
		return -1;
	errno = ENOMEM;
	return listing.is_short ? -1 : 0;
}

int routing_look_up(const struct prefix *to, struct route *route)
{
	const struct rtmsg header = { .rtm_family = to->family,
				      .rtm_dst_len = prefix_host_bits(to->family) };

	*route = (struct route){ 0 };
	return netlink_call(RTM_GETROUTE, 0, &header,
			    .attributes = NETLINK_LIST({ RTA_DST, to->bytes, size_of(to->family) }),
			    .on_reply = take_route, .context = route);
}

int routing_list(int family, struct vector *routes)
{
	const struct rtmsg header = { .rtm_family = family, .rtm_table = RT_TABLE_MAIN };

	return list(RTM_GETROUTE, &header, sizeof(header), list_route,
		    (struct listing){ .routes = routes });
}

static int change_route(int type, int flags, const struct route *route, const struct prefix *source,
			uint32_t metric)
{
	const struct prefix *to = &route->to;
	const struct rtmsg header = {
		.rtm_family = to->family,
		.rtm_dst_len = to->bits,
		.rtm_table = RT_TABLE_MAIN,
		.rtm_protocol = RTPROT_BOOT,
		.rtm_scope = route->index ? RT_SCOPE_LINK : RT_SCOPE_UNIVERSE,
		.rtm_type = route->type,
	};
	const struct netlink_attribute attributes[] = {
		{ RTA_DST, to->bytes, size_of(to->family) },
		{ RTA_PREFSRC, source ? source->bytes : NULL, size_of(to->family) },
		{ RTA_OIF, route->index ? &route->index : NULL, sizeof(route->index) },
		{ RTA_PRIORITY, &metric, sizeof(metric) },
		{ 0 },
	};

	return netlink_call(type, flags, &header, .attributes = attributes);
}

int routing_add(int index, const struct prefix *to, const struct prefix *source)
{
	return change_route(RTM_NEWROUTE, NLM_F_CREATE | NLM_F_EXCL,
			    &(struct route){ *to, RTN_UNICAST, index }, source, ROUTE_METRIC);
}

int routing_replace(const struct route *route, const struct prefix *source, uint32_t metric)
{
	return change_route(RTM_NEWROUTE, NLM_F_CREATE | NLM_F_REPLACE, route, source, metric);
}

int routing_offer(const struct route *route, const struct prefix *source, uint32_t metric)
{
	int result = change_route(RTM_NEWROUTE, NLM_F_CREATE | NLM_F_EXCL, route, source, metric);

	return result && errno == EEXIST ? 0 : result;
}

int routing_remove(const struct route *route)
{
	return change_route(RTM_DELROUTE, 0, route, NULL, 0);
}

int routing_fix_neighbour(int index, const struct prefix *address, const uint8_t mac[6])
{
	const struct ndmsg header = { .ndm_family = address->family,
				      .ndm_ifindex = index,
				      .ndm_state = NUD_PERMANENT };

	return netlink_call(
		mac ? RTM_NEWNEIGH : RTM_DELNEIGH, mac ? NLM_F_CREATE | NLM_F_REPLACE : 0, &header,
		.attributes = NETLINK_LIST({ NDA_DST, address->bytes, size_of(address->family) },
					   { NDA_LLADDR, mac, 6 }));
}

static void list_address(struct nlmsghdr *reply, void *context)
{
	const struct ifaddrmsg *header = nlmsg_data(reply);
	struct prefix address = { header->ifa_family, .bits = header->ifa_prefixlen };
	size_t size = size_of(address.family);
	/* On a point-to-point link, IFA_ADDRESS is the peer's. */
	const void *bytes = netlink_value(reply, sizeof(*header), IFA_LOCAL, size);
	struct listing *listing = context;

	if (!bytes)
		bytes = netlink_value(reply, sizeof(*header), IFA_ADDRESS, size);
	if (!bytes || header->ifa_flags & IFA_F_DADFAILED)
		return;
	if (!listing->takes_all &&
	    (header->ifa_scope != RT_SCOPE_UNIVERSE || header->ifa_flags & IFA_F_SECONDARY))
		return;
	memcpy(address.bytes, bytes, size);
	listing->is_short |= vector_add(listing->routes, &address, sizeof(address));
}

static int list_addresses(int index, int family, struct listing listing)
{
	const struct ifaddrmsg header = { .ifa_family = family, .ifa_index = index };

	return list(RTM_GETADDR, &header, sizeof(header), list_address, listing);
}

int routing_list_addresses(int index, struct vector *addresses)
{
	return list_addresses(index, AF_UNSPEC, (struct listing){ .routes = addresses });
}

int routing_list_every_address(int index, struct vector *addresses)
{
	return list_addresses(index, AF_UNSPEC, (struct listing){ addresses, .takes_all = true });
}

int routing_find_address(int index, int family, struct prefix *address)
{
	cleanup_vector struct vector addresses = { 0 };

	*address = (struct prefix){ .family = family };
	if (list_addresses(index, family, (struct listing){ .routes = &addresses }))
		return -1;
	if (!addresses.count) {
		errno = EADDRNOTAVAIL;
		return -1;
	}
	*address = prefix_host(addresses.items);
	return 0;
}

static int change_address(int type, int how, int index, const struct prefix *address)
{
	const struct ifaddrmsg header = { .ifa_family = address->family,
					  .ifa_prefixlen = address->bits,
					  .ifa_index = index };
	const bool is_link_local =
		address->family == AF_INET6 && IN6_IS_ADDR_LINKLOCAL(address->bytes);
	const uint32_t flags = (address->family == AF_INET6 ? IFA_F_NODAD : 0) |
			       (is_link_local ? 0 : IFA_F_NOPREFIXROUTE);
	const struct netlink_attribute attributes[] = {
		{ IFA_LOCAL, address->bytes, size_of(address->family) },
		{ IFA_FLAGS, &flags, sizeof(flags) },
		{ 0 },
	};

	return netlink_call(type, how, &header, .attributes = attributes);
}

int routing_add_address(int index, const struct prefix *address)
{
	return change_address(RTM_NEWADDR, NLM_F_CREATE | NLM_F_REPLACE, index, address);
}

int routing_remove_address(int index, const struct prefix *address)
{
	return change_address(RTM_DELADDR, 0, index, address);
}

static int change_proxy(int type, int flags, const struct route *proxy)
{
	const struct ndmsg header = { .ndm_family = AF_INET6,
				      .ndm_ifindex = proxy->index,
				      .ndm_flags = NTF_PROXY };
	const struct netlink_attribute attributes[] = {
		{ NDA_DST, proxy->to.bytes, size_of(AF_INET6) },
		NETLINK_U8(NDA_PROTOCOL, OWN_PROTOCOL),
		{ 0 },
	};

	return netlink_call(type, flags, &header, .attributes = attributes);
}

int routing_add_proxy(const struct route *proxy)
{
	return change_proxy(RTM_NEWNEIGH, NLM_F_CREATE, proxy);
}

int routing_remove_proxy(const struct route *proxy)
{
	return change_proxy(RTM_DELNEIGH, 0, proxy);
}

static void list_proxy(struct nlmsghdr *reply, void *context)
{
	const struct ndmsg *header = nlmsg_data(reply);
	const void *to = netlink_value(reply, sizeof(*header), NDA_DST, size_of(AF_INET6));
	const uint8_t *protocol = netlink_value(reply, sizeof(*header), NDA_PROTOCOL, 1);
	struct route proxy = { .to = { .family = AF_INET6, .bits = prefix_host_bits(AF_INET6) },
			       .index = header->ndm_ifindex };
	struct listing *listing = context;

	if (!to || !protocol || *protocol != OWN_PROTOCOL)
		return;
	memcpy(proxy.to.bytes, to, size_of(AF_INET6));
	listing->is_short |= vector_add(listing->routes, &proxy, sizeof(proxy));
}

int routing_list_proxies(struct vector *proxies)
{
	const struct ndmsg header = { .ndm_family = AF_INET6, .ndm_flags = NTF_PROXY };

	return list(RTM_GETNEIGH, &header, sizeof(header), list_proxy,
		    (struct listing){ .routes = proxies });
}
