// SPDX-License-Identifier: BSD-2-Clause
#include "link.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/if_link.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"
#include "netlink.h"

/* Any socket answers these, far more cheaply than a dump of the link with its statistics. */
static int control(struct nl_sock *netlink, const char *name, unsigned long what,
		   struct ifreq *request)
{
	/* The kernel would cut either short, and so find another interface. */
	if (strlen(name) >= IFNAMSIZ || strchr(name, ':')) {
		errno = ENODEV;
		return -1;
	}
	memcpy(request->ifr_name, name, strlen(name) + 1);
	return ioctl(nl_socket_get_fd(netlink), what, request);
}

int link_index(struct nl_sock *netlink, const char *name)
{
	struct ifreq request = { 0 };

	return control(netlink, name, SIOCGIFINDEX, &request) ? -1 : request.ifr_ifindex;
}

int link_mtu(struct nl_sock *netlink, const char *name)
{
	struct ifreq request = { 0 };

	return control(netlink, name, SIOCGIFMTU, &request) ? -1 : request.ifr_mtu;
}

int link_set_mtu(struct nl_sock *netlink, const char *name, int mtu)
{
	struct ifreq request = { .ifr_mtu = mtu };

	return control(netlink, name, SIOCSIFMTU, &request);
}

int link_set_sysctl(const struct link *link, const char *family, const char *name,
		    const char *value)
{
	char path[PATH_MAX];
	int fd, result;

	snprintf(path, sizeof(path), "/proc/sys/net/%s/conf/%s/%s", family, link->name, name);
	fd = open(path, O_WRONLY | O_CLOEXEC);
	result = fd < 0 ? -1 : write_fully(fd, value, strlen(value));
	close_fd(&fd);
	return result;
}

int link_turn_ipv6_off(const struct link *link, struct chaos_error *error)
{
	if (link_set_sysctl(link, "ipv6", "disable_ipv6", "1") && errno != ENOENT)
		return error_errno(error, "cannot turn off Domain-0's own IPv6 on it");
	return 0;
}

bool link_is_vif(const char *name)
{
	char path[PATH_MAX], device[PATH_MAX] = "";

	snprintf(path, sizeof(path), "/sys/class/net/%s/device", name);
	return readlink(path, device, sizeof(device) - 1) > 0 &&
	       !strncmp(basename(device), "vif-", 4);
}

static int set_flags(const struct link *link, unsigned int flags, unsigned int mask,
		     const struct netlink_attribute *attributes)
{
	const struct ifinfomsg header = { .ifi_index = link->index,
					  .ifi_flags = flags,
					  .ifi_change = mask };
	const struct netlink_request request = { .type = RTM_SETLINK,
						 .header = &header,
						 .header_size = sizeof(header),
						 .attributes = attributes };

	return netlink_call(link->netlink, &request);
}

static int set_link(const struct link *link, bool up, const struct netlink_attribute *attributes)
{
	unsigned int flags = up && !link->stays_down ? IFF_UP : 0;

	return set_flags(link, flags, flags, attributes);
}

int link_take_down(struct link *link)
{
	int mtu = link_mtu(link->netlink, link->name);
	struct ifreq request = { 0 };

	if (mtu < 0 || control(link->netlink, link->name, SIOCGIFFLAGS, &request))
		return -1;
	link->mtu = mtu;
	link->stays_down = !(request.ifr_flags & IFF_UP);
	return set_flags(link, 0, IFF_UP, NULL);
}

int link_set_up(const struct link *link)
{
	return set_link(link, true, (const struct netlink_attribute[]){ { 0 } });
}

static int change(const struct link *link, int master, bool up)
{
	const struct netlink_attribute attributes[] = {
		{ IFLA_IFNAME, link->new_name, link->new_name ? strlen(link->new_name) + 1 : 0 },
		{ IFLA_MTU, &link->mtu, sizeof(link->mtu) },
		{ IFLA_MASTER, master < 0 ? NULL : &master, sizeof(master) },
		{ 0 },
	};

	return set_link(link, up, attributes);
}

static bool has_file(const struct link *link, const char *file)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/class/net/%s/%s", link->name, file);
	return !access(path, F_OK);
}

static bool is_on_a_bridge(const struct link *link)
{
	return has_file(link, "brport");
}

bool link_has_master(const struct link *link)
{
	return has_file(link, "master");
}

int link_place(struct link *link, const char *bridge, bool up, struct chaos_error *error)
{
	/* Master 0 is none. Open vSwitch, which may have it from an earlier try, refuses that. */
	int master = bridge ? link_index(link->netlink, bridge) : is_on_a_bridge(link) ? 0 : -1;

	if (bridge && master < 0)
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "bridge \"%s\" does not exist",
				 bridge);
	if (!change(link, master, up)) {
		if (link->new_name)
			snprintf(link->name, sizeof(link->name), "%s", link->new_name);
		return 0;
	}
	if (errno == EEXIST && link->new_name)
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "vifname \"%s\" is taken by another interface", link->new_name);
	if (!bridge)
		return error_errno(error, "cannot bring it up with MTU %u", link->mtu);
	if (errno == EXFULL)
		return error_set(error, CHAOS_ERROR_SYSTEM,
				 "bridge \"%s\" is full (a Linux bridge holds 1023 ports)", bridge);
	return error_errno(error, "cannot put it on bridge \"%s\" with MTU %u", bridge, link->mtu);
}

int link_isolate(const struct link *link, bool isolated)
{
	const struct ifinfomsg header = { .ifi_family = AF_BRIDGE, .ifi_index = link->index };
	const struct {
		struct nlattr head;
		uint8_t value[NLA_ALIGN(1)];
	} flag = { { NLA_HDRLEN + 1, IFLA_BRPORT_ISOLATED }, { isolated } };
	const struct netlink_attribute attributes[] = {
		{ IFLA_PROTINFO | NLA_F_NESTED, &flag, sizeof(flag) },
		{ 0 },
	};
	const struct netlink_request request = { .type = RTM_SETLINK,
						 .header = &header,
						 .header_size = sizeof(header),
						 .attributes = attributes };

	return netlink_call(link->netlink, &request);
}
