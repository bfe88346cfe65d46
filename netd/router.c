// SPDX-License-Identifier: BSD-2-Clause
/*
 * Router advertisements. They name no prefix, so a guest sends all through Dom0, and they tell it
 * to ask DHCPv6 for its address.
 */
#include <fcntl.h>
#include <netinet/icmp6.h>

#include "netd.h"

/* Both are the most that RFC 4861 allows. */
#define INTERVAL_MS (1800 * 1000)
#define LIFETIME_S 9000
#define HOP_LIMIT 255

static int icmp;

static void advertise(int index)
{
	struct nd_router_advert advert = { .nd_ra_type = ND_ROUTER_ADVERT };
	struct peer all = { .index = index };
	struct member member;

	if (member_read(&member, index) || !member.address6.family)
		return;
	advert.nd_ra_flags_reserved = ND_RA_FLAG_MANAGED | ND_RA_FLAG_OTHER;
	advert.nd_ra_router_lifetime = htons(LIFETIME_S);
	prefix_parse(&all.address, "ff02::1");
	prefix_parse(&all.local, NETWORK_ROUTER6);
	socket_send(icmp, &advert, sizeof(advert), &all);
}

static int on_solicitation(UNUSED sd_event_source *source, int fd, UNUSED uint32_t events,
			   UNUSED void *context)
{
	struct peer peer;

	if (socket_receive(fd, NULL, 0, &peer) >= 0)
		advertise(peer.index);
	return 0;
}

static void advertise_to(const char *index, UNUSED void *context)
{
	advertise((int)strtol(index, NULL, 10));
}

/* To every vif, as a guest that was restored or has migrated does not ask again. */
static int on_time(sd_event_source *timer, UNUSED uint64_t time, UNUSED void *context)
{
	const struct network *network = host_networks();

	while (network->name[0] && !network->subnet6.family)
		network++;
	if (network->name[0])
		folder_visit(AT_FDCWD, MEMBERS_FOLDER, advertise_to, NULL);
	timer_start(timer, INTERVAL_MS);
	return 0;
}

int router_start(sd_event *loop)
{
	struct icmp6_filter filter;
	struct chaos_error error;
	sd_event_source *source;

	if (netd_listen(loop, AF_INET6, SOCK_RAW, 0, on_solicitation, &source))
		return -1;
	if (!source)
		return 0;
	icmp = sd_event_source_get_io_fd(source);
	ICMP6_FILTER_SETBLOCKALL(&filter);
	ICMP6_FILTER_SETPASS(ND_ROUTER_SOLICIT, &filter);
	if (setsockopt(icmp, IPPROTO_ICMPV6, ICMP6_FILTER, &filter, sizeof(filter)) ||
	    socket_set(icmp, IPPROTO_IPV6, IPV6_MULTICAST_HOPS, HOP_LIMIT) ||
	    socket_set(icmp, IPPROTO_IPV6, IPV6_MULTICAST_LOOP, 0))
		return report("cannot set up router advertisements: %m");
	source = event_loop_add_timer(loop, on_time, NULL, &error);
	if (!source)
		return report("%s", error.message);
	timer_start(source, 0);
	return 0;
}
