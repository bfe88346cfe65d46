// SPDX-License-Identifier: BSD-2-Clause
#include "link.h"

#include <errno.h>
#include <net/if.h>
#include <netlink/msg.h>
#include <netlink/netlink.h>
#include <netlink/route/link.h>
#include <string.h>
#include <sys/ioctl.h>

#include "base/error.h"

struct nl_sock *link_connect(struct chaos_error *error)
{
	struct nl_sock *netlink = nl_socket_alloc();
	int failure = netlink ? nl_connect(netlink, NETLINK_ROUTE) : -NLE_NOMEM;

	if (!failure)
		return netlink;
	error_set(error, CHAOS_ERROR_SYSTEM, "cannot open netlink: %s", nl_geterror(failure));
	nl_socket_free(netlink);
	return NULL;
}

/* Any socket answers these, far more cheaply than a dump of the link with its statistics. */
static int query(struct nl_sock *netlink, const char *interface, unsigned long what)
{
	struct ifreq request = { 0 };

	strncpy(request.ifr_name, interface, IFNAMSIZ - 1);
	if (ioctl(nl_socket_get_fd(netlink), what, &request))
		return -1;
	return what == SIOCGIFMTU ? request.ifr_mtu : request.ifr_ifindex;
}

static void set_mtu(struct nl_sock *netlink, const char *interface, int mtu)
{
	struct ifreq request = { .ifr_mtu = mtu };

	strncpy(request.ifr_name, interface, IFNAMSIZ - 1);
	ioctl(nl_socket_get_fd(netlink), SIOCSIFMTU, &request);
}

static int keep_errno(struct sockaddr_nl *peer, struct nlmsgerr *reply, void *number)
{
	(void)peer;
	*(int *)number = -reply->error;
	return NL_STOP;
}

/* Returns the kernel's errno, where libnl would fold many causes into one code. */
static int send_change(struct nl_sock *netlink, struct rtnl_link *target, struct rtnl_link *change)
{
	int number = 0, failure;

	nl_socket_modify_err_cb(netlink, NL_CB_CUSTOM, keep_errno, &number);
	failure = rtnl_link_change(netlink, target, change, 0);
	nl_socket_modify_err_cb(netlink, NL_CB_DEFAULT, NULL, NULL);
	return failure && !number ? EIO : number;
}

static int change_link(struct nl_sock *netlink, int index, int bridge,
		       const struct link_request *request)
{
	struct rtnl_link *target = rtnl_link_alloc(), *change = rtnl_link_alloc();
	int number = ENOMEM;

	if (target && change) {
		rtnl_link_set_ifindex(target, index);
		if (request->new_name)
			rtnl_link_set_name(change, request->new_name);
		rtnl_link_set_mtu(change, request->mtu);
		rtnl_link_set_master(change, bridge);
		rtnl_link_set_flags(change, IFF_UP);
		number = send_change(netlink, target, change);
	}
	rtnl_link_put(change);
	rtnl_link_put(target);
	return number;
}

int link_plug(struct nl_sock *netlink, struct link_request *request, struct chaos_error *error)
{
	int bridge = query(netlink, request->bridge, SIOCGIFINDEX);
	int bridge_mtu = query(netlink, request->bridge, SIOCGIFMTU);
	int index = query(netlink, request->interface, SIOCGIFINDEX);

	if (bridge < 0 || bridge_mtu < 0)
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "bridge \"%s\" does not exist",
				 request->bridge);
	if (index < 0)
		return error_errno(error, "cannot find interface \"%s\"", request->interface);
	if (!request->mtu)
		request->mtu = bridge_mtu;

	errno = change_link(netlink, index, bridge, request);
	if (errno == EXFULL)
		return error_set(error, CHAOS_ERROR_SYSTEM,
				 "bridge \"%s\" is full (a Linux bridge holds 1023 ports)",
				 request->bridge);
	if (errno == EEXIST && request->new_name)
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "vifname \"%s\" is taken by another interface", request->new_name);
	if (errno)
		return error_errno(error, "cannot put it on bridge \"%s\" with MTU %u",
				   request->bridge, request->mtu);
	/* A bridge follows its smallest port, and one guest must not change it for all. */
	if (request->mtu != (uint32_t)bridge_mtu)
		set_mtu(netlink, request->bridge, bridge_mtu);
	return 0;
}
