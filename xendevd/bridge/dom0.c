// SPDX-License-Identifier: BSD-2-Clause
/* The addresses that Dom0 itself has on its bridges. */
#include <sys/ioctl.h>

#include "../routing.h"
#include "base/sysfs.h"
#include "bridge.h"
#include "netlink.h"

#include <linux/if_bridge.h>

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

static struct short_text path_of(const struct owner *owner)
{
	const uint8_t *mac = owner->address.bytes;
	struct short_text address = owner->address.family == AF_PACKET ?
					    short_text("%02x:%02x:%02x:%02x:%02x:%02x", mac[0],
						       mac[1], mac[2], mac[3], mac[4], mac[5]) :
					    prefix_address(&owner->address);

	return short_text(RUN_FOLDER "/%s/%s-%s", folder_of(owner), address.text, owner->bridge);
}

void dom0_release(const struct owner *owner)
{
	const struct short_text path = path_of(owner);
	char token[sizeof(HOLDER_DOM0) + 1] = "";

	if (readlink(path.text, token, sizeof(token) - 1) > 0 && !strcmp(token, HOLDER_DOM0))
		unlink(path.text);
}

/* No rule sees a frame to 01:80:c2:00:00:0e, so its forged source would draw the owner's frames. */
static void learn_only_what_rules_see(int index, const char *bridge)
{
	const struct br_boolopt_multi option = { 1 << BR_BOOLOPT_NO_LL_LEARN,
						 1 << BR_BOOLOPT_NO_LL_LEARN };
	const struct netlink_attribute *data =
		NETLINK_LIST({ IFLA_BR_MULTI_BOOLOPT, &option, sizeof(option) });
	const struct netlink_attribute *info =
		NETLINK_LIST({ IFLA_INFO_KIND, "bridge", sizeof("bridge") },
			     { IFLA_INFO_DATA | NLA_F_NESTED, data, 0 });
	const struct ifinfomsg header = { .ifi_index = index };
	uint64_t is_set;

	/* Setting it again would be news again. */
	if (sysfs_number(&is_set, 10, "/sys/class/net/%s/bridge/no_linklocal_learn", bridge) &&
	    !is_set &&
	    netlink_call(RTM_NEWLINK, 0, &header,
			 .attributes = NETLINK_LIST({ IFLA_LINKINFO | NLA_F_NESTED, info, 0 })))
		service_log("bridge %s: cannot set no_linklocal_learn: %m", bridge);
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
	for (const struct owner *each = owned.items; each && each->source[0]; each++) {
		owners_add(each);
		if (symlink(HOLDER_DOM0, path_of(each).text) && errno != EEXIST)
			service_log("cannot make %s: %m", path_of(each).text);
	}
	if (owned.count)
		learn_only_what_rules_see(index, owner.bridge);
}
