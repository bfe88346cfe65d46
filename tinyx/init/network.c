// SPDX-License-Identifier: BSD-2-Clause
/* The first interface's address: fixed, or from BusyBox's DHCP client. */
#include <arpa/inet.h>
#include <errno.h>
#include <net/if.h>
#include <net/route.h>
#include <netinet/if_ether.h>
#include <netpacket/packet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "init.h"

#define CARRIER_PATIENCE_US (5 * US_PER_SECOND)
#define CARRIER_POLL_US 250

static int control(unsigned long request, void *argument)
{
	static int fd = -1;

	if (fd < 0)
		fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	return ioctl(fd, request, argument);
}

static bool set_up(const char *name, bool up)
{
	struct ifreq request = { 0 };

	strncpy(request.ifr_name, name, IFNAMSIZ - 1);
	if (control(SIOCGIFFLAGS, &request))
		return false;
	request.ifr_flags = (short)((request.ifr_flags & ~IFF_UP) | (up ? IFF_UP : 0));
	return !control(SIOCSIFFLAGS, &request);
}

static void await_carrier(void)
{
	int64_t deadline = now_us() + CARRIER_PATIENCE_US;
	char state[4];

	while (read_file("/sys/class/net/" INTERFACE "/carrier", state, sizeof(state)) > 0 &&
	       state[0] != '1') {
		if (now_us() > deadline) {
			say(INTERFACE " has no link");
			return;
		}
		usleep(CARRIER_POLL_US);
	}
}

static void store(struct sockaddr *target, in_addr_t address)
{
	struct sockaddr_in inet = { .sin_family = AF_INET, .sin_addr.s_addr = address };

	memcpy(target, &inet, sizeof(inet));
}

/* Read the address that comes before any of the `ends`. Returns what follows it, or NULL. */
static const char *parse_address(const char *text, const char *ends, in_addr_t *address)
{
	size_t length = strcspn(text, ends);
	char copy[INET_ADDRSTRLEN] = "";

	if (length >= sizeof(copy))
		return NULL;
	memcpy(copy, text, length);
	return inet_pton(AF_INET, copy, address) == 1 ? text + length : NULL;
}

static void set_address(const char *text)
{
	struct ifreq address = { .ifr_name = INTERFACE }, mask = { .ifr_name = INTERFACE };
	in_addr_t value;
	const char *rest = parse_address(text, "/", &value);
	unsigned long prefix;

	if (!rest || *rest != '/' || !parse_number(rest + 1, 32, &prefix))
		die("ip=%s: expected ADDRESS/PREFIX, dhcp or none", text);
	store(&address.ifr_addr, value);
	store(&mask.ifr_netmask, htonl((uint32_t)(0xffffffff00000000ULL >> prefix)));
	if (control(SIOCSIFADDR, &address) || control(SIOCSIFNETMASK, &mask))
		die("cannot set ip=%s: %s", text, strerror(errno));
}

static void drop_address(const char *name)
{
	struct ifreq none = { 0 };

	strncpy(none.ifr_name, name, IFNAMSIZ - 1);
	store(&none.ifr_addr, INADDR_ANY);
	if (control(SIOCSIFADDR, &none))
		die("cannot give up the address: %s", strerror(errno));
}

static void set_gateway(const char *text)
{
	static char device[] = INTERFACE;
	struct rtentry route = { .rt_flags = RTF_UP | RTF_HOST, .rt_dev = device };
	in_addr_t gateway;

	if (!parse_address(text, " ", &gateway))
		die("gw=%s: expected an address", text);
	/* A routed guest's gateway is outside its prefix. */
	store(&route.rt_dst, gateway);
	control(SIOCADDRT, &route);

	route.rt_flags = RTF_UP;
	store(&route.rt_dst, INADDR_ANY);
	store(&route.rt_genmask, INADDR_ANY);
	control(SIOCDELRT, &route);
	route.rt_flags |= RTF_GATEWAY;
	store(&route.rt_gateway, gateway);
	if (control(SIOCADDRT, &route))
		die("cannot set gw=%s: %s", text, strerror(errno));
}

static void set_name_servers(const char *list)
{
	FILE *file = fopen("/etc/resolv.conf", "we");
	const char *rest;
	in_addr_t address;

	if (!file)
		die("cannot write /etc/resolv.conf: %s", strerror(errno));
	for (const char *at = list; *at; at = rest + strspn(rest, ", ")) {
		rest = parse_address(at, ", ", &address);
		if (!rest)
			die("dns=%s: expected addresses with commas between them", list);
		fprintf(file, "nameserver %.*s\n", (int)(rest - at), at);
	}
	fclose(file);
}

/* udhcpc runs this program again for each event, with the lease in the environment. */
int network_dhcp_event(const char *event)
{
	const char *ip = getenv("ip"), *prefix = getenv("mask");
	const char *router = getenv("router"), *dns = getenv("dns");
	char address[64];

	if (!strcmp(event, "deconfig"))
		drop_address(INTERFACE);
	if (!ip || (strcmp(event, "bound") != 0 && strcmp(event, "renew") != 0))
		return EXIT_SUCCESS;
	snprintf(address, sizeof(address), "%s/%s", ip, prefix ?: "24");
	set_address(address);
	if (router)
		set_gateway(router);
	if (dns)
		set_name_servers(dns);
	return EXIT_SUCCESS;
}

static bool wants_address(const struct settings *settings)
{
	return settings->ip && strcmp(settings->ip, "none") != 0;
}

void network_start(const struct settings *settings)
{
	set_up("lo", true);
	/* As under systemd and Docker. Debian's ping has no capability, and counts on this. */
	write_file("/proc/sys/net/ipv4/ping_group_range", "0 2147483647");
	if (!wants_address(settings))
		return;
	network6_prepare(settings);
	if (!set_up(INTERFACE, true)) {
		say("ip=%s is not used: the guest has no network device", settings->ip);
		return;
	}
	await_carrier();
	if (!strcmp(settings->ip, "dhcp"))
		lease_take(settings);
	else
		set_address(settings->ip);
	if (settings->gateway)
		set_gateway(settings->gateway);
	if (settings->dns)
		set_name_servers(settings->dns);
	network6_start(settings);
}

/* A link that is down announces nothing, and forgets its routes, neighbours and IPv6 addresses. */
void network_stop(const struct settings *settings)
{
	if (!wants_address(settings) || !if_nametoindex(INTERFACE))
		return;
	application_signal_dhcp(SIGKILL);
	drop_address(INTERFACE);
	set_up(INTERFACE, false);
}

/* Returns whether there was one. Others may go with it, so each call takes a new list. */
static bool drop_an_address_that_is_down(void)
{
	struct ifconf list = { 0 };
	bool found = false;

	if (control(SIOCGIFCONF, &list) || !list.ifc_len)
		return false;
	list.ifc_buf = malloc(list.ifc_len);
	if (!list.ifc_buf || control(SIOCGIFCONF, &list))
		die("cannot list the addresses: %s", strerror(errno));
	for (size_t i = 0; !found && i < list.ifc_len / sizeof(struct ifreq); i++) {
		struct ifreq *request = &list.ifc_req[i];

		found = !control(SIOCGIFFLAGS, request) && !(request->ifr_flags & IFF_UP);
		if (found)
			drop_address(request->ifr_name);
	}
	free(list.ifc_buf);
	return found;
}

void network_disown(const struct settings *settings)
{
	if (settings->ip && !strcmp(settings->ip, "dhcp"))
		application_signal_dhcp(SIGKILL);
	while (drop_an_address_that_is_down())
		;
}

/* A gratuitous ARP, which also corrects whoever knows this address from an earlier guest. */
void network_announce(void)
{
	struct ifreq address = { .ifr_name = INTERFACE }, mac = address, index = address;
	struct ether_arp arp = { .ea_hdr = { htons(ARPHRD_ETHER), htons(ETH_P_IP), ETH_ALEN,
					     sizeof(in_addr_t), htons(ARPOP_REQUEST) } };
	struct sockaddr_ll everyone = { .sll_family = AF_PACKET,
					.sll_protocol = htons(ETH_P_ARP),
					.sll_halen = ETH_ALEN };
	struct sockaddr_in inet;
	static int fd = -1;

	if (control(SIOCGIFADDR, &address) || control(SIOCGIFHWADDR, &mac) ||
	    control(SIOCGIFINDEX, &index))
		return;
	memcpy(&inet, &address.ifr_addr, sizeof(inet));
	memcpy(arp.arp_sha, mac.ifr_hwaddr.sa_data, ETH_ALEN);
	memcpy(arp.arp_spa, &inet.sin_addr, sizeof(arp.arp_spa));
	memcpy(arp.arp_tpa, &inet.sin_addr, sizeof(arp.arp_tpa));
	memset(everyone.sll_addr, 0xff, ETH_ALEN);
	everyone.sll_ifindex = index.ifr_ifindex;
	/* It stays open: closing a packet socket waits for an RCU grace period. */
	if (fd < 0)
		fd = socket(AF_PACKET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (fd >= 0)
		sendto(fd, &arp, sizeof(arp), 0, (struct sockaddr *)&everyone, sizeof(everyone));
}
