// SPDX-License-Identifier: BSD-2-Clause
/*
 * What a dnsmasq finds around it: one dummy link, which has the gateway's addresses. Our sockets
 * there play the guest, and their broadcasts come back to it as if from that link.
 */
#include <fcntl.h>
#include <pwd.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "../xendevd/routing.h"
#include "netd.h"
#include "netlink.h"

#define LINK "guest"
#define LOOPBACK_INDEX 1
#define CLIENT6 "fe80::2"
#define DHCP_SERVER_PORT 67
#define DHCP6_SERVER_PORT 547

static int map_root(pid_t pid, const char *file, unsigned int id)
{
	cleanup_close int fd = open(formatted("/proc/%d/%s", pid, file), O_WRONLY | O_CLOEXEC);
	struct short_text line = short_text("0 %u 1\n", id);

	return fd < 0 ? -1 : write_fully(fd, line.text, strlen(line.text));
}

/* The server's DUID is made of this MAC address, which is that of every vif. */
static int make_link(void)
{
	static const uint8_t mac[] = { 0xfe, 0xff, 0xff, 0xff, 0xff, 0xff };
	const struct ifinfomsg header = { .ifi_flags = IFF_UP | IFF_MULTICAST,
					  .ifi_change = IFF_UP | IFF_MULTICAST };
	const struct netlink_attribute *kind =
		NETLINK_LIST({ IFLA_INFO_KIND, "dummy", sizeof("dummy") });

	if (netlink_set_link(LOOPBACK_INDEX, IFF_UP, IFF_UP, NULL) ||
	    netlink_call(RTM_NEWLINK, NLM_F_CREATE, &header,
			 .attributes = NETLINK_LIST({ IFLA_IFNAME, LINK, sizeof(LINK) },
						    { IFLA_ADDRESS, mac, sizeof(mac) },
						    { IFLA_LINKINFO | NLA_F_NESTED, kind, 0 })))
		return -1;
	return (int)if_nametoindex(LINK) ?: -1;
}

/* A reply to a client that has its address is sent to that. */
static int open_ipv4(struct dnsmasq *dnsmasq, const struct member *member, int index)
{
	struct prefix guest = prefix_host(&member->address);
	struct peer *server = &dnsmasq->servers[0];

	*server = (struct peer){ .local = prefix_nth(&member->address, NETWORK_GATEWAY),
				 .port = DHCP_SERVER_PORT,
				 .index = index };
	prefix_parse(&server->address, "255.255.255.255");
	if (routing_add_address(index, &server->local) ||
	    routing_add_address(LOOPBACK_INDEX, &guest))
		return -1;
	dnsmasq->sockets[0] = socket_open(AF_INET, SOCK_DGRAM, DHCP_CLIENT_PORT);
	return dnsmasq->sockets[0] < 0 ? -1 : 0;
}

/* dnsmasq finds a client's MAC address among the neighbours. */
static int open_ipv6(struct dnsmasq *dnsmasq, const struct member *member, int index)
{
	struct prefix gateway = prefix_nth(&member->address6, NETWORK_GATEWAY);
	struct peer *server = &dnsmasq->servers[1];

	*server = (struct peer){ .port = DHCP6_SERVER_PORT, .index = index };
	prefix_parse(&server->address, "ff02::1:2");
	prefix_parse(&server->local, CLIENT6 "/64");
	gateway.bits = 64;
	if (routing_add_address(index, &gateway) || routing_add_address(index, &server->local) ||
	    routing_fix_neighbour(index, &server->local, member->mac))
		return -1;
	dnsmasq->sockets[1] = socket_open(AF_INET6, SOCK_DGRAM, DHCP6_CLIENT_PORT);
	return dnsmasq->sockets[1] < 0 ? -1 : 0;
}

static int furnish(struct dnsmasq *dnsmasq, const struct member *member, struct chaos_error *error)
{
	int index = make_link();

	if (index < 0 || open_ipv4(dnsmasq, member, index) ||
	    (member->address6.family && open_ipv6(dnsmasq, member, index)))
		return error_errno(error, "cannot set up a network namespace");
	return 0;
}

int namespace_prepare(struct dnsmasq *dnsmasq, const struct member *member,
		      struct chaos_error *error)
{
	cleanup_close int own = open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC);
	cleanup_close int its =
		open(formatted("/proc/%d/ns/net", dnsmasq->pid), O_RDONLY | O_CLOEXEC);
	const struct passwd *user = getpwnam(PACKET_USER);
	int result;

	if (!user || !user->pw_uid)
		return error_invalid(error, "there is no user \"" PACKET_USER "\"");
	if (map_root(dnsmasq->pid, "uid_map", user->pw_uid) ||
	    map_root(dnsmasq->pid, "gid_map", user->pw_gid))
		return error_errno(error, "cannot set up a user namespace");
	if (own < 0 || its < 0 || setns(its, CLONE_NEWNET))
		return error_errno(error, "cannot enter a network namespace");
	/* A netlink socket stays in the namespace where it was opened. */
	netlink_close();
	result = furnish(dnsmasq, member, error);
	netlink_close();
	if (setns(own, CLONE_NEWNET)) {
		error_errno(error, "cannot leave a network namespace");
		service_fail(error);
	}
	return result;
}
