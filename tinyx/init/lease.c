// SPDX-License-Identifier: BSD-2-Clause
/* Running BusyBox's DHCP client, and having it ask again after a restore or a migration. */
#include <errno.h>
#include <fcntl.h>
#include <linux/rtnetlink.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "init.h"

static int link_events = -1;

static void watch_links(void)
{
	struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = RTMGRP_LINK };

	link_events = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
	if (link_events < 0 || bind(link_events, (struct sockaddr *)&address, sizeof(address)) ||
	    fcntl(link_events, F_SETOWN, getpid()) ||
	    fcntl(link_events, F_SETFL, O_ASYNC | O_NONBLOCK))
		die("cannot watch the network's link: %s", strerror(errno));
}

/* A front end has the kernel announce its addresses each time that it has connected. */
static bool is_reconnection(struct nlmsghdr *message)
{
	int left = IFLA_PAYLOAD(message);

	for (struct rtattr *at = IFLA_RTA(NLMSG_DATA(message)); RTA_OK(at, left);
	     at = RTA_NEXT(at, left))
		if (at->rta_type == IFLA_EVENT)
			return *(uint32_t *)RTA_DATA(at) == IFLA_EVENT_NOTIFY_PEERS;
	return false;
}

/* Take the events that have come. */
static bool has_reconnected(void)
{
	static union {
		struct nlmsghdr header;
		char bytes[8192];
	} message;
	bool found = false;
	ssize_t length;

	while ((length = recv(link_events, &message, sizeof(message), 0)) > 0 ||
	       (length && errno == ENOBUFS))
		found |= length < 0 ||
			 (NLMSG_OK(&message.header, length) && is_reconnection(&message.header));
	return found;
}

/* udhcpc exits once it has a lease, and leaves a daemon to renew it. */
void lease_take(const struct settings *settings)
{
	static const char script[] = OWN_FOLDER "/init", name[] = DHCP_CLIENT;
	const struct child client = {
		.path = BUSYBOX,
		.argv = (const char *[]){ name, "-i", INTERFACE, "-s", script, "-t", "20", "-T",
					  "1", "-A", "5", NULL },
		.env = (char *[]){ NULL },
		.awaited = "an answer from a DHCP server",
	};

	if (child_run(&client, settings))
		die("ip=dhcp: the DHCP client failed");
	if (link_events < 0)
		watch_links();
	has_reconnected();
}

/* The client's clock stood still while the guest was saved, and the network may be another. */
void lease_check(void)
{
	if (has_reconnected())
		application_signal_dhcp(SIGUSR1);
}
