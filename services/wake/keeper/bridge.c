// SPDX-License-Identifier: BSD-2-Clause
#include "bridge.h"

#include <net/if.h>

#include <fcntl.h>
#include <linux/if_link.h>
#include <linux/if_tun.h>
#include <linux/neighbour.h>
#include <linux/rtnetlink.h>
#include <netlink/attr.h>
#include <netlink/msg.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* As a vif's: the highest there is, so that the bridge never takes it for its own. */
static const uint8_t port_mac[ETH_ALEN] = { 0xfe, 0xff, 0xff, 0xff, 0xff, 0xff };

static struct nl_sock *netlink;

void bridge_close(void)
{
	nl_socket_free(netlink);
	netlink = NULL;
}

/* A message has a page, which its few attributes always fit. */
static struct nl_msg *new_message(int type, int flags, void *header, size_t size)
{
	struct nl_msg *message = nlmsg_alloc_simple(type, flags);

	if (message)
		nlmsg_append(message, header, size, NLMSG_ALIGNTO);
	return message;
}

/* This frees the message. Returns 0 or an error of libnl's. */
static int call(struct nl_msg *message)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	int result = 0;

	pthread_mutex_lock(&lock);
	if (!netlink) {
		netlink = nl_socket_alloc();
		result = netlink ? nl_connect(netlink, NETLINK_ROUTE) : -NLE_NOMEM;
	}
	if (result)
		nlmsg_free(message);
	else
		result = nl_send_sync(netlink, message);
	pthread_mutex_unlock(&lock);
	return result;
}

static struct nl_msg *change_link(const struct tap *tap, int family, bool is_up)
{
	struct ifinfomsg link = { .ifi_family = family,
				  .ifi_index = tap->index,
				  .ifi_flags = is_up ? IFF_UP : 0,
				  .ifi_change = family == AF_UNSPEC ? IFF_UP : 0 };

	return new_message(RTM_SETLINK, 0, &link, sizeof(link));
}

/* It is down until its port has been limited. */
static int join(const struct tap *tap, unsigned int bridge, unsigned int mtu)
{
	struct nl_msg *message = change_link(tap, AF_UNSPEC, false);

	if (!message)
		return -NLE_NOMEM;
	nla_put(message, IFLA_ADDRESS, sizeof(port_mac), port_mac);
	nla_put_u32(message, IFLA_MTU, mtu);
	nla_put_u32(message, IFLA_MASTER, bridge);
	return call(message);
}

/* It gets broadcasts, and frames for the addresses that are diverted to it, and no others. */
static int limit_port(const struct tap *tap)
{
	struct nl_msg *message = change_link(tap, AF_BRIDGE, false);
	struct nlattr *port =
		message ? nla_nest_start(message, IFLA_PROTINFO | NLA_F_NESTED) : NULL;

	if (!port)
		return -NLE_NOMEM;
	nla_put_u8(message, IFLA_BRPORT_LEARNING, 0);
	nla_put_u8(message, IFLA_BRPORT_UNICAST_FLOOD, 0);
	nla_put_u8(message, IFLA_BRPORT_MCAST_FLOOD, 0);
	nla_put_u8(message, IFLA_BRPORT_ISOLATED, tap->is_isolated);
	nla_nest_end(message, port);
	return call(message);
}

static int bring_up(const struct tap *tap)
{
	struct nl_msg *message = change_link(tap, AF_UNSPEC, true);

	return message ? call(message) : -NLE_NOMEM;
}

/* 0 if it is no bridge. */
static unsigned int bridge_mtu(const char *bridge)
{
	char text[64];
	FILE *file;

	snprintf(text, sizeof(text), "/sys/class/net/%s/bridge/../mtu", bridge);
	file = fopen(text, "re");
	if (!file)
		return 0;
	if (!fgets(text, sizeof(text), file))
		text[0] = '\0';
	fclose(file);
	return strtoul(text, NULL, 10);
}

static int make_port(const struct tap *tap, unsigned int mtu)
{
	int result = join(tap, if_nametoindex(tap->bridge), mtu) ?:
			     limit_port(tap)			 ?:
								   bring_up(tap);

	if (result)
		return report("cannot add a port to bridge \"%s\": %s", tap->bridge,
			      nl_geterror(result));
	return 0;
}

int bridge_add_tap(struct tap *tap)
{
	struct ifreq request = { .ifr_name = "wake%d", .ifr_flags = IFF_TAP | IFF_NO_PI };
	unsigned int mtu = bridge_mtu(tap->bridge);

	if (!mtu)
		return report("there is no bridge \"%s\"", tap->bridge);
	tap->fd = open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC);
	if (tap->fd < 0 || ioctl(tap->fd, TUNSETIFF, &request))
		return report("cannot make a tap with /dev/net/tun: %m");
	tap->index = if_nametoindex(request.ifr_name);
	return make_port(tap, mtu);
}

bool bridge_regain_tap(const struct tap *tap)
{
	char name[IF_NAMESIZE], path[64];
	unsigned int mtu;

	if (!if_indextoname(tap->index, name))
		return false;
	snprintf(path, sizeof(path), "/sys/class/net/%s/master", name);
	mtu = access(path, F_OK) ? bridge_mtu(tap->bridge) : 0;
	return mtu && !make_port(tap, mtu);
}

static int steer(const struct listing *entry, int type, unsigned int port, uint16_t state,
		 uint8_t flags)
{
	struct ndmsg header = { .ndm_family = AF_BRIDGE,
				.ndm_ifindex = port,
				.ndm_state = state,
				.ndm_flags = NTF_MASTER | flags };
	struct nl_msg *message =
		new_message(type, type == RTM_NEWNEIGH ? NLM_F_CREATE | NLM_F_REPLACE : 0, &header,
			    sizeof(header));

	if (!message)
		return -NLE_NOMEM;
	nla_put(message, NDA_LLADDR, ETH_ALEN, &entry->mac);
	return call(message);
}

int bridge_divert(const struct listing *entry)
{
	int result = steer(entry, RTM_NEWNEIGH, entry->tap->index, NUD_NOARP, NTF_STICKY);

	if (result)
		return report("%s: cannot divert its traffic on bridge \"%s\": %s", entry->name,
			      entry->tap->bridge, nl_geterror(result));
	return 0;
}

bool bridge_restore(const struct listing *entry, unsigned int vif)
{
	return !steer(entry, RTM_NEWNEIGH, vif, NUD_REACHABLE, 0);
}

void bridge_forget(const struct listing *entry)
{
	steer(entry, RTM_DELNEIGH, entry->tap->index, 0, 0);
}
