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
};

unsigned int prefix_host_bits(int family)
{
	return family == AF_INET ? 32 : 128;
}

static size_t size_of(int family)
{
	return prefix_host_bits(family) / 8;
}

bool prefix_matches(const struct prefix *a, const struct prefix *b, unsigned int bits)
{
	for (unsigned int i = 0; i < bits; i++)
		if ((a->bytes[i / 8] ^ b->bytes[i / 8]) & 0x80 >> i % 8)
			return false;
	return true;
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
		void (*add)(struct nlmsghdr *reply, void *context), struct vector *routes)
{
	struct listing listing = { .routes = routes };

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

	return list(RTM_GETROUTE, &header, sizeof(header), list_route, routes);
}

int routing_add(int index, const struct prefix *to, const struct prefix *source)
{
	const struct rtmsg header = {
		.rtm_family = to->family,
		.rtm_dst_len = to->bits,
		.rtm_table = RT_TABLE_MAIN,
		.rtm_protocol = RTPROT_BOOT,
		.rtm_scope = RT_SCOPE_LINK,
		.rtm_type = RTN_UNICAST,
	};
	const struct netlink_attribute attributes[] = {
		{ RTA_DST, to->bytes, size_of(to->family) },
		{ RTA_PREFSRC, source ? source->bytes : NULL, size_of(to->family) },
		{ RTA_OIF, &index, sizeof(index) },
		NETLINK_U32(RTA_PRIORITY, ROUTE_METRIC),
		{ 0 },
	};

	return netlink_call(RTM_NEWROUTE, NLM_F_CREATE | NLM_F_EXCL, &header,
			    .attributes = attributes);
}

static void take_address(struct nlmsghdr *reply, void *context)
{
	const struct ifaddrmsg *header = nlmsg_data(reply);
	struct prefix *address = context;
	size_t size = size_of(address->family);
	/* On a point-to-point link, IFA_ADDRESS is the peer's. */
	const void *bytes = netlink_value(reply, sizeof(*header), IFA_LOCAL, size);

	if (!bytes)
		bytes = netlink_value(reply, sizeof(*header), IFA_ADDRESS, size);
	if (!bytes || address->bits || header->ifa_scope != RT_SCOPE_UNIVERSE ||
	    header->ifa_flags & (IFA_F_SECONDARY | IFA_F_DADFAILED))
		return;
	memcpy(address->bytes, bytes, size);
	address->bits = prefix_host_bits(address->family);
}

int routing_find_address(int index, int family, struct prefix *address)
{
	const struct ifaddrmsg header = { .ifa_family = family, .ifa_index = index };

	*address = (struct prefix){ .family = family };
	if (netlink_call(RTM_GETADDR, NLM_F_DUMP, &header, .on_reply = take_address,
			 .context = address))
		return -1;
	errno = EADDRNOTAVAIL;
	return address->bits ? 0 : -1;
}

int routing_add_address(int index, const struct prefix *address)
{
	const struct ifaddrmsg header = { .ifa_family = address->family,
					  .ifa_prefixlen = address->bits,
					  .ifa_index = index };
	const uint32_t flags = address->family == AF_INET6 ? IFA_F_NODAD | IFA_F_NOPREFIXROUTE : 0;
	const struct netlink_attribute attributes[] = {
		{ IFA_LOCAL, address->bytes, size_of(address->family) },
		{ IFA_FLAGS, &flags, sizeof(flags) },
		{ 0 },
	};

	return netlink_call(RTM_NEWADDR, NLM_F_CREATE | NLM_F_REPLACE, &header,
			    .attributes = attributes);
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

	return list(RTM_GETNEIGH, &header, sizeof(header), list_proxy, proxies);
}
