// SPDX-License-Identifier: BSD-2-Clause
/* Steering a service's frames on its bridge: to a tap of ours, or to its vif. Any thread may. */
#include "keeper.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/ioctl.h>

#include "base/sysfs.h"
#include "netlink.h"

#include <linux/if_tun.h>

/* As a vif's: the highest there is, so that the bridge never takes it for its own. */
static const uint8_t port_mac[ETH_ALEN] = { 0xfe, 0xff, 0xff, 0xff, 0xff, 0xff };

/* 0 if it is no bridge. */
static unsigned int bridge_mtu(const char *bridge)
{
	uint64_t mtu;

	sysfs_number(&mtu, 10, "/sys/class/net/%s/bridge/../mtu", bridge);
	return mtu;
}

/* It stays down until it gets only broadcasts, and frames for the diverted addresses. */
static int make_port(const struct tap *tap, unsigned int mtu)
{
	const struct netlink_attribute link[] = {
		NETLINK_U32(IFLA_MTU, mtu),
		NETLINK_U32(IFLA_MASTER, if_nametoindex(tap->bridge)),
		{ 0 },
	};
	const struct netlink_attribute port[] = {
		NETLINK_U8(IFLA_BRPORT_LEARNING, 0),
		NETLINK_U8(IFLA_BRPORT_UNICAST_FLOOD, 0),
		NETLINK_U8(IFLA_BRPORT_MCAST_FLOOD, 0),
		NETLINK_U8(IFLA_BRPORT_ISOLATED, tap->is_isolated),
		{ 0 },
	};

	if (netlink_set_link(tap->index, 0, IFF_UP, link) || netlink_set_port(tap->index, port) ||
	    netlink_set_link(tap->index, IFF_UP, IFF_UP, NULL))
		return report("cannot add a port to bridge \"%s\": %m", tap->bridge);
	return 0;
}

int tap_open(struct tap *tap)
{
	struct ifreq request = { .ifr_name = "wake%d", .ifr_flags = IFF_TAP | IFF_NO_PI };

	tap->fd = open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC);
	if (tap->fd < 0 || ioctl(tap->fd, TUNSETIFF, &request))
		return report("cannot make a tap with /dev/net/tun: %m");
	tap->index = if_nametoindex(request.ifr_name);
	if (netlink_set_link(tap->index, 0, 0,
			     NETLINK_LIST({ IFLA_ADDRESS, port_mac, sizeof(port_mac) })))
		return report("cannot set up %s: %m", request.ifr_name);
	return 0;
}

static int add_tap(struct tap *tap)
{
	unsigned int mtu = bridge_mtu(tap->bridge);

	if (!mtu)
		return report("there is no bridge \"%s\"", tap->bridge);
	return tap_open(tap) ?: make_port(tap, mtu);
}

bool bridge_regain_tap(const struct tap *tap)
{
	char name[IF_NAMESIZE];
	unsigned int mtu;

	if (!tap->bridge || !if_indextoname(tap->index, name) ||
	    sysfs_exists("/sys/class/net/%s/master", name))
		return false;
	mtu = bridge_mtu(tap->bridge);
	return mtu && !make_port(tap, mtu);
}

static int steer(const struct listing *entry, int type, unsigned int port, uint16_t state,
		 uint8_t flags)
{
	struct ndmsg header = { .ndm_family = AF_BRIDGE,
				.ndm_ifindex = port,
				.ndm_state = state,
				.ndm_flags = NTF_MASTER | flags };

	return netlink_call(type, type == RTM_NEWNEIGH ? NLM_F_CREATE | NLM_F_REPLACE : 0, &header,
			    .attributes = NETLINK_LIST({ NDA_LLADDR, &entry->mac, ETH_ALEN }));
}

static int divert(const struct listing *entry)
{
	if (steer(entry, RTM_NEWNEIGH, entry->tap->index, NUD_NOARP, NTF_STICKY))
		return report("%s: cannot divert its traffic on bridge \"%s\": %m", entry->name,
			      entry->tap->bridge);
	return 0;
}

/* As if the bridge had learnt that. */
static bool restore(const struct listing *entry, unsigned int vif)
{
	return !steer(entry, RTM_NEWNEIGH, vif, NUD_REACHABLE, 0);
}

static void forget(const struct listing *entry)
{
	steer(entry, RTM_DELNEIGH, entry->tap->index, 0, 0);
}

const struct steering bridge_steering = { add_tap, divert, restore, forget };
