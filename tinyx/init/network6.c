// SPDX-License-Identifier: BSD-2-Clause
/* The first interface's fixed IPv6 address. */
#include <arpa/inet.h>
#include <errno.h>
#include <net/if.h>
#include <net/route.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <linux/ipv6.h>

#include "init.h"

static void set_address(int fd, const char *text)
{
	struct in6_ifreq request = { .ifr6_ifindex = (int)if_nametoindex(INTERFACE) };
	size_t length = strcspn(text, "/");
	char address[INET6_ADDRSTRLEN];
	unsigned long prefix;

	snprintf(address, sizeof(address), "%.*s", (int)length, text);
	if (inet_pton(AF_INET6, address, &request.ifr6_addr) != 1 || !text[length] ||
	    !parse_number(text + length + 1, 128, &prefix))
		die("ip6=%s: expected ADDRESS/PREFIX", text);
	request.ifr6_prefixlen = prefix;
	if (ioctl(fd, SIOCSIFADDR, &request))
		die("cannot set ip6=%s: %s", text, strerror(errno));
}

static void set_gateway(int fd, const char *text)
{
	struct in6_rtmsg route = { .rtmsg_flags = RTF_UP | RTF_GATEWAY,
				   .rtmsg_metric = 1,
				   .rtmsg_ifindex = (int)if_nametoindex(INTERFACE) };

	if (inet_pton(AF_INET6, text, &route.rtmsg_gateway) != 1)
		die("gw6=%s: expected an address", text);
	if (ioctl(fd, SIOCADDRT, &route))
		die("cannot set gw6=%s: %s", text, strerror(errno));
}

void network6_prepare(const struct settings *settings)
{
	/* Looking for another owner would keep the address from use for a second or two. */
	if (settings->ip6)
		write_file("/proc/sys/net/ipv6/conf/" INTERFACE "/accept_dad", "0");
	/* Asking for a router would wake a daemon in Dom0 while the guest starts. */
	if (settings->ip6 && settings->gateway6)
		write_file("/proc/sys/net/ipv6/conf/" INTERFACE "/accept_ra", "0");
}

void network6_start(const struct settings *settings)
{
	int fd;

	if (!settings->ip6)
		return;
	fd = socket(AF_INET6, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	set_address(fd, settings->ip6);
	if (settings->gateway6)
		set_gateway(fd, settings->gateway6);
	close(fd);
}
