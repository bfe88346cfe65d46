// SPDX-License-Identifier: BSD-2-Clause
/* Network interfaces: their names, MTUs and bridges. */
#include <inttypes.h>
#include <linux/filter.h>
#include <linux/if_link.h>
#include <sys/ioctl.h>

#include "netlink.h"
#include "base/sysfs.h"
#include "network.h"

int link_index(const char *name)
{
	struct ifreq request = { 0 };

	return netlink_ioctl(name, SIOCGIFINDEX, &request) ? -1 : request.ifr_ifindex;
}

int link_mtu(const char *name)
{
	struct ifreq request = { 0 };

	return netlink_ioctl(name, SIOCGIFMTU, &request) ? -1 : request.ifr_mtu;
}

int link_set_mtu(const char *name, int mtu)
{
	struct ifreq request = { .ifr_mtu = mtu };

	return netlink_ioctl(name, SIOCSIFMTU, &request);
}

int write_sysctl(const char *path, const char *value)
{
	cleanup_close int fd = open(path, O_WRONLY | O_CLOEXEC);

	return fd < 0 ? -1 : write_fully(fd, value, strlen(value));
}

void raise_sysctl(const char *name, uint64_t least)
{
	struct short_text path = short_text("/proc/sys/net/%s", name);
	uint64_t value;

	if (sysfs_number(&value, 10, "%s", path.text) && value < least &&
	    write_sysctl(path.text, formatted("%" PRIu64, least)))
		service_log("cannot raise %s: %m", path.text);
}

int link_set_sysctl(const struct link *link, const char *family, const char *name,
		    const char *value)
{
	return write_sysctl(formatted("/proc/sys/net/%s/conf/%s/%s", family, link->name, name),
			    value);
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

static int set_link(const struct link *link, bool up, const struct netlink_attribute *attributes)
{
	unsigned int flags = up && !link->stays_down ? IFF_UP : 0;

	return netlink_set_link(link->index, flags, flags, attributes);
}

static int read_state(struct link *link)
{
	int mtu = link_mtu(link->name);
	struct ifreq request = { 0 };

	if (mtu < 0 || netlink_ioctl(link->name, SIOCGIFFLAGS, &request))
		return -1;
	link->mtu = mtu;
	link->stays_down = !(request.ifr_flags & IFF_UP);
	return 0;
}

int link_find(struct link *link, int index)
{
	*link = (struct link){ .index = index };
	return if_indextoname(index, link->name) ? read_state(link) : -1;
}

int link_take_down(struct link *link)
{
	return read_state(link) ?: netlink_set_link(link->index, 0, IFF_UP, NULL);
}

int link_set_up(const struct link *link)
{
	return set_link(link, true, NULL);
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

static void note_master(struct nlmsghdr *reply, void *master)
{
	struct nlattr *info = nlmsg_find_attr(reply, sizeof(struct ifinfomsg), IFLA_LINKINFO);
	struct nlattr *kind =
		info ? nla_find(nla_data(info), nla_len(info), IFLA_INFO_SLAVE_KIND) : NULL;

	if (kind)
		*(enum master *)master = nla_strcmp(kind, "bridge") ? MASTER_OTHER : MASTER_BRIDGE;
}

enum master link_master(const struct link *link)
{
	const struct ifinfomsg header = { .ifi_index = link->index };
	enum master master = MASTER_NONE;

	netlink_call(RTM_GETLINK, 0, &header, .on_reply = note_master, .context = &master);
	return master;
}

int link_place(struct link *link, const char *bridge, bool up, struct chaos_error *error)
{
	int master = bridge ? link_index(bridge) : -1;

	/* Master 0 is none. Open vSwitch, which may have it from an earlier try, refuses that. */
	if (!bridge && link_master(link) == MASTER_BRIDGE)
		master = 0;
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

int link_mark_bridged(const struct link *link)
{
	return set_link(link, false, NETLINK_LIST(NETLINK_U32(IFLA_GROUP, BRIDGED_GROUP)));
}

/* Each plug would wake the reader, so the kernel filters. A link's name is its first attribute. */
int link_watch_host(uint32_t groups)
{
	const uint32_t name_at = NLMSG_SPACE(sizeof(struct ifinfomsg)) + NLA_HDRLEN;
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_H | BPF_ABS, offsetof(struct nlmsghdr, nlmsg_type)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, htons(RTM_NEWROUTE), 1, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, htons(RTM_DELROUTE), 0, 2),
		BPF_STMT(BPF_LD | BPF_B | BPF_ABS,
			 NLMSG_HDRLEN + offsetof(struct rtmsg, rtm_dst_len)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 3, 4),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, name_at),
		BPF_STMT(BPF_ALU | BPF_RSH | BPF_K, 8),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 'v' << 16 | 'i' << 8 | 'f', 1, 0),
		/* All of it. What is cut off here would be lost to the host's other listeners too.
		 */
		BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
		BPF_STMT(BPF_RET | BPF_K, 0),
	};
	const struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = groups };
	cleanup_close int fd =
		socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_ROUTE);

	if (fd < 0 ||
	    setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER,
		       &(struct sock_fprog){ COUNT_OF(steps), steps }, sizeof(struct sock_fprog)) ||
	    bind(fd, (const struct sockaddr *)&address, sizeof(address)))
		return -1;
	return take_fd(&fd);
}
