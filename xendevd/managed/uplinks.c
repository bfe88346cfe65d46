// SPDX-License-Identifier: BSD-2-Clause
/* The host's own interfaces, through which replies and published ports reach guests. */
#include <linux/ethtool.h>
#include <linux/sockios.h>

#include "base/sysfs.h"
#include "managed.h"
#include "netlink.h"

#define INTERFACES "/sys/class/net"
#define CONF "/proc/sys/net/%s/conf/%s/%s"
/* With it, an interface keeps the router that was advertised to it when forwarding is turned on. */
#define ACCEPT_RA_ALWAYS 2

static uint64_t setting(const char *family, const char *link, const char *name)
{
	uint64_t value;

	sysfs_number(&value, 10, CONF, family, link, name);
	return value;
}

/* An interface may go at any moment. */
static int set(const char *family, const char *link, const char *name, int value)
{
	if (!write_sysctl(formatted(CONF, family, link, name), formatted("%d", value)))
		return 0;
	return errno == ENOENT ? 0 : -1;
}

static bool is_guests(const char *name)
{
	return (!strncmp(name, "vif", strlen("vif")) && strchr(name, '.')) || link_is_vif(name);
}

static void add_host_link(const char *name, void *links)
{
	char item[IFNAMSIZ] = "";

	if (is_guests(name) || !strcmp(name, "lo") || !strcmp(name, NETWORKS_LINK) ||
	    !sysfs_exists(INTERFACES "/%s/ifindex", name))
		return;
	memcpy(item, name, strnlen(name, sizeof(item) - 1));
	vector_add(links, item, sizeof(item));
}

/* A veth's peer is a container, and a tap's is a virtual machine. Each has no device below it. */
static void note_way_out(const char *port, void *leads_out)
{
	char type[IFNAMSIZ * 4];

	if (is_guests(port))
		return;
	read_line(type, sizeof(type), INTERFACES "/%s/uevent", port);
	*(bool *)leads_out |= sysfs_exists(INTERFACES "/%s/device", port) ||
			      !strncmp(type, "DEVTYPE=", strlen("DEVTYPE="));
}

/* As when the host's router is one of its guests. */
static bool has_default_route(const char *name)
{
	cleanup_stdio FILE *routes = fopen_path("/proc/net/route");
	struct short_text start = short_text("%s\t00000000\t", name);
	char line[256];

	/* They come first, after the heading. */
	while (routes && fgets(line, sizeof(line), routes) &&
	       (strstr(line, "Iface\t") || strstr(line, "\t00000000\t")))
		if (!strncmp(line, start.text, strlen(start.text)))
			return true;
	return false;
}

static bool is_switch_or_veth(const char *name)
{
	struct ethtool_drvinfo info = { .cmd = ETHTOOL_GDRVINFO };
	struct ifreq request = { .ifr_data = (void *)&info };

	return !netlink_ioctl(name, SIOCETHTOOL, &request) &&
	       (!strcmp(info.driver, "openvswitch") || !strcmp(info.driver, "veth"));
}

/* A bridge with only guests or containers on it is another network, and no way out. */
static bool leads_out(const char *name)
{
	bool found = false;

	if (is_switch_or_veth(name))
		return has_default_route(name);
	if (folder_visit(AT_FDCWD, formatted(INTERFACES "/%s/brif", name), note_way_out, &found))
		return !sysfs_exists(INTERFACES "/%s/brport", name);
	return found || has_default_route(name);
}

/*
 * Only `all` lets IPv6 through. Writing it also makes each interface a router's, which the host's
 * own must not stay.
 */
static int open_ipv6(const char (*links)[IFNAMSIZ], size_t count)
{
	uint64_t before = setting("ipv6", "all", "forwarding");
	int failed = 0;

	for (size_t i = 0; i < count; i++)
		if (setting("ipv6", links[i], "accept_ra") == 1 &&
		    !setting("ipv6", links[i], "forwarding"))
			failed |= set("ipv6", links[i], "accept_ra", ACCEPT_RA_ALWAYS);
	if (failed || before)
		return failed;
	failed = set("ipv6", "all", "forwarding", FORWARDING_FOR_GUESTS) |
		 set("ipv6", "default", "forwarding", 0);
	for (size_t i = 0; i < count; i++)
		failed |= set("ipv6", links[i], "forwarding", 0);
	return failed;
}

int uplinks_open(bool with_ipv6, struct vector *uplinks, struct chaos_error *error)
{
	cleanup_vector struct vector all = { 0 };
	const char(*links)[IFNAMSIZ];

	if (folder_visit(AT_FDCWD, INTERFACES, add_host_link, &all))
		return error_errno(error, "cannot list the host's interfaces");
	links = all.items;
	if (with_ipv6 && open_ipv6(links, all.count))
		return error_errno(error, "cannot turn on IPv6 forwarding");
	for (size_t i = 0; i < all.count; i++) {
		if (!setting("ipv4", links[i], "forwarding") &&
		    set("ipv4", links[i], "forwarding", FORWARDING_FOR_GUESTS))
			return error_errno(error, "cannot turn on forwarding for %s", links[i]);
		if (leads_out(links[i]) && vector_add(uplinks, links[i], IFNAMSIZ))
			return error_no_memory(error);
	}
	return 0;
}
