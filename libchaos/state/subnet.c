// SPDX-License-Identifier: BSD-2-Clause
/* Which subnets a managed network can have. */
#include <string.h>

#include "base/sysfs.h"
#include "config/ascii.h"
#include "state/network.h"

/* A shorter prefix is a default route, or a VPN's half of one. */
#define LEAST_BITS 8
#define MOST_BITS 30
/* So that the number of any IPv4 address fits after it. */
#define MOST_BITS6 96
#define LINE_SIZE 200

static bool is_among(const struct prefix *subnet, const char *const *texts)
{
	struct prefix other;

	for (; *texts; texts++)
		if (prefix_parse(&other, *texts) && prefix_overlaps(&other, subnet))
			return true;
	return false;
}

int subnet_parse(struct network *network, const char *text, struct chaos_error *error)
{
	static const char *const special[] = { "0.0.0.0/8",   "127.0.0.0/8", "169.254.0.0/16",
					       "224.0.0.0/3", "::/3",	     "fe00::/7",
					       NULL };
	struct prefix given, subnet, *member;
	unsigned int most;

	if (!strchr(text, '/') || !prefix_parse(&given, text))
		return error_invalid(
			error, "\"%.64s\" is not a subnet, such as 10.7.0.0/16 or fd00:7::/64",
			text);
	most = given.family == AF_INET ? MOST_BITS : MOST_BITS6;
	member = given.family == AF_INET ? &network->subnet : &network->subnet6;
	subnet = prefix_subnet(&given);
	if (given.bits < LEAST_BITS || given.bits > most)
		return error_invalid(error, "subnet %s needs a prefix length from %d to %u", text,
				     LEAST_BITS, most);
	if (memcmp(&subnet, &given, sizeof(subnet)) != 0)
		return error_invalid(error, "%s is an address, and its subnet is %s", text,
				     prefix_text(&subnet).text);
	if (is_among(&subnet, special))
		return error_invalid(
			error,
			"subnet %s has loopback, link-local, multicast or reserved addresses",
			text);
	if (member->family)
		return error_invalid(error, "a network has one IPv4 subnet, and one IPv6 at most");
	*member = subnet;
	return 0;
}

struct host_route {
	struct prefix to;
	const char *link;
	unsigned long metric;
};

static bool split(char *line, char **words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		words[i] = strtok_r(NULL, " \t\n", &line);
		if (!words[i])
			return false;
	}
	return true;
}

/* The kernel prints an IPv4 address as a number in this machine's byte order. */
static bool read_route(char *line, struct host_route *route)
{
	char *words[8];
	uint32_t to;

	if (!split(line, words, COUNT_OF(words)) || !strcmp(words[0], "Iface"))
		return false;
	to = strtoul(words[1], NULL, 16);
	*route = (struct host_route){ { AF_INET,
					.bits = __builtin_popcountl(strtoul(words[7], NULL, 16)) },
				      words[0],
				      strtoul(words[6], NULL, 10) };
	memcpy(route->to.bytes, &to, sizeof(to));
	return true;
}

static bool read_route6(char *line, struct host_route *route)
{
	char *words[10];

	if (!split(line, words, COUNT_OF(words)) || strlen(words[0]) != 32)
		return false;
	*route = (struct host_route){ { AF_INET6, .bits = strtoul(words[1], NULL, 16) },
				      words[9],
				      strtoul(words[5], NULL, 16) };
	for (size_t i = 0; i < sizeof(route->to.bytes); i++)
		route->to.bytes[i] =
			ascii_digit(words[0][2 * i]) << 4 | ascii_digit(words[0][2 * i + 1]);
	return true;
}

/* To a guest's vif, or to what stands in for it. */
static bool is_to_guest(const struct host_route *route)
{
	uint64_t group;

	/* An interface that has just gone has taken its routes with it. */
	return route->to.bits == prefix_host_bits(route->to.family) &&
	       strcmp(route->link, "*") != 0 &&
	       (!sysfs_number(&group, 10, "/sys/class/net/%s/netdev_group", route->link) ||
		group == CHAOS_NETWORK_GROUP);
}

int subnet_check_routes(const struct prefix *subnet, struct chaos_error *error)
{
	bool is_v4 = subnet->family == AF_INET;
	cleanup_stdio FILE *file =
		fopen_path("/proc/thread-self/net/%s", is_v4 ? "route" : "ipv6_route");
	struct host_route route;
	char line[LINE_SIZE];

	if (!file)
		return error_errno(error, "cannot read this host's %s routes",
				   is_v4 ? "IPv4" : "IPv6");
	while (fgets(line, sizeof(line), file))
		if ((is_v4 ? read_route(line, &route) : read_route6(line, &route)) &&
		    route.to.bits >= LEAST_BITS && route.metric != NETWORKS_METRIC &&
		    strcmp(route.link, NETWORKS_LINK) != 0 && prefix_overlaps(subnet, &route.to) &&
		    !is_to_guest(&route))
			return error_exists(
				error, "subnet %s overlaps this host's route to %s on %s",
				prefix_text(subnet).text, prefix_text(&route.to).text, route.link);
	return 0;
}

/* Away from those that Docker, Podman, libvirt and Kubernetes take. */
int subnet_choose(struct prefix *subnet, struct chaos_error *error)
{
	static const struct {
		uint8_t first, second, count;
	} ranges[] = { { 10, 203, 32 }, { 172, 28, 4 }, { 100, 118, 8 }, { 198, 19, 1 } };

	for (size_t i = 0; i < COUNT_OF(ranges); i++) {
		for (uint8_t n = 0; n < ranges[i].count; n++) {
			*subnet = (struct prefix){ AF_INET,
						   16,
						   { ranges[i].first, ranges[i].second + n } };
			if (!subnet_check_routes(subnet, error))
				return 0;
		}
	}
	return -1;
}
