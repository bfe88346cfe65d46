// SPDX-License-Identifier: BSD-2-Clause
/* The addresses that Dom0 itself has on its bridges. */
#include <sys/ioctl.h>

#include "../routing.h"
#include "base/sysfs.h"
#include "bridge.h"
#include "netlink.h"

_Static_assert(offsetof(struct ifinfomsg, ifi_index) == offsetof(struct ifaddrmsg, ifa_index),
	       "news of a link and of an address name the interface alike");

int dom0_watch(void)
{
	return link_watch_host(RTMGRP_LINK | RTMGRP_IPV4_IFADDR | RTMGRP_IPV6_IFADDR);
}

int dom0_read_news(int news, void (*changed)(int index))
{
	struct {
		struct nlmsghdr header;
		struct ifaddrmsg about;
	} start;
	int index = 0, cause;

	/* News comes in runs, and one look after each is enough. */
	while (recv(news, &start, sizeof(start), 0) == sizeof(start)) {
		if (index && index != (int)start.about.ifa_index)
			changed(index);
		index = (int)start.about.ifa_index;
	}
	cause = errno;
	if (index)
		changed(index);
	return cause == ENOBUFS ? -1 : 0;
}

bool is_bridge(const char *name)
{
	return sysfs_exists("/sys/class/net/%s/bridge", name);
}

static void list_owned(int index, struct owner *owner, struct vector *owned)
{
	cleanup_vector struct vector addresses = { 0 };
	struct ifreq request = { 0 };

	if (!if_indextoname(index, owner->bridge) || !is_bridge(owner->bridge) ||
	    netlink_ioctl(owner->bridge, SIOCGIFHWADDR, &request))
		return;
	owner->address = mac_address(request.ifr_hwaddr.sa_data);
	vector_add(owned, owner, sizeof(*owner));
	routing_list_every_address(index, &addresses);
	for (const struct prefix *each = addresses.items; each && each->family; each++) {
		owner->address = prefix_host(each);
		vector_add(owned, owner, sizeof(*owner));
	}
}

void dom0_look(int index)
{
	cleanup_vector struct vector owned = { 0 };
	struct owner owner;

	memset(&owner, 0, sizeof(owner));
	snprintf(owner.source, sizeof(owner.source), "%d", index);
	list_owned(index, &owner, &owned);
	owners_remove(owner.source, &owned);
	for (size_t i = 0; i < owned.count; i++)
		owners_add((const struct owner *)owned.items + i);
}
