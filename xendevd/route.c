// SPDX-License-Identifier: BSD-2-Clause
/* A routed vif. All that is set up here goes with its interface, but for the NDP proxies. */
#include <arpa/inet.h>
#include <linux/rtnetlink.h>
#include <stdatomic.h>

#include "config/config.h"
#include "network.h"
#include "routing.h"

#define DEFAULT_GATEWAY "eth0"
#define IPV6_LEAST_MTU 1280

/* Makes one step of checking an address and taking it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool may_have_proxies = true;

struct routed {
	struct link *link;
	const char *gatewaydev; /* or NULL */
	int gateway; /* the index of that or of the default, or -1 */
};

/* A network's address with its prefix stands for the network, and a host's for the host. */
static int parse_ip(const char *text, struct prefix *ip, struct chaos_error *error)
{
	struct prefix subnet;

	if (!prefix_parse(ip, text))
		return error_set(error, CHAOS_ERROR_INVALID, "ip %s is not an address", text);
	if (prefix_matches(ip, &(struct prefix){ 0 }, prefix_host_bits(ip->family)) ||
	    (ip->family == AF_INET ? ip->bytes[0] >= 224 : ip->bytes[0] == 0xff))
		return error_set(error, CHAOS_ERROR_INVALID, "ip %s cannot be a guest's", text);
	subnet = prefix_subnet(ip);
	if (memcmp(&subnet, ip, sizeof(subnet)) != 0)
		*ip = prefix_host(ip);
	return 0;
}

static bool leads_to_a_vif(const struct route *route)
{
	char name[IFNAMSIZ];

	return route->type == RTN_UNICAST && if_indextoname(route->index, name) &&
	       link_is_vif(name);
}

static int refuse_taken(const char *text, const struct route *route, struct chaos_error *error)
{
	char name[IFNAMSIZ] = "another place";

	if (route->type == RTN_LOCAL)
		return error_set(error, CHAOS_ERROR_EXISTS, "ip %s is Domain-0's own", text);
	if_indextoname(route->index, name);
	return error_set(error, CHAOS_ERROR_EXISTS, "ip %s is already routed to %s%s", text,
			 leads_to_a_vif(route) ? "another guest, on " : "", name);
}

static int check_free(const struct link *link, const char *text, const struct prefix *ip,
		      struct chaos_error *error)
{
	cleanup_vector struct vector routes = { 0 };
	struct route found;

	if (!routing_look_up(ip, &found) &&
	    (found.type == RTN_LOCAL || (found.index != link->index && leads_to_a_vif(&found))))
		return refuse_taken(text, &found, error);
	if (ip->bits < prefix_host_bits(ip->family) && routing_list(ip->family, &routes))
		return error_errno(error, "cannot read the routes");
	for (const struct route *route = routes.items; route && route->to.family; route++)
		if (route->index != link->index && route->to.bits >= ip->bits &&
		    prefix_matches(&route->to, ip, ip->bits) && leads_to_a_vif(route))
			return refuse_taken(text, route, error);
	return 0;
}

static int enable_family(const struct link *link, int family, struct chaos_error *error)
{
	if (family == AF_INET && link_set_sysctl(link, "ipv4", "proxy_arp", "1"))
		return error_errno(error, "cannot turn on proxy ARP");
	if (family == AF_INET6 && link->mtu < IPV6_LEAST_MTU)
		return error_set(error, CHAOS_ERROR_INVALID, "IPv6 needs an mtu of at least %d",
				 IPV6_LEAST_MTU);
	if (family == AF_INET6 && link_set_sysctl(link, "ipv6", "disable_ipv6", "0"))
		return error_errno(error, "cannot turn on IPv6 (does Domain-0 have it?)");
	return 0;
}

/* The vif borrows the gateway's address. `source` has no bits if there is none. */
static int borrow_address(const struct routed *routed, int family, struct prefix *source,
			  struct chaos_error *error)
{
	*source = (struct prefix){ 0 };
	if (routed->gateway >= 0 && !routing_find_address(routed->gateway, family, source))
		return routing_add_address(routed->link->index, source) ?
			       error_errno(error, "cannot give it the gateway's address") :
			       0;
	/* For IPv6 the link's own address will do. */
	if (routed->gatewaydev && family == AF_INET)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "gatewaydev \"%s\" has no IPv4 address", routed->gatewaydev);
	return 0;
}

static int route_ip(const struct routed *routed, const char *text, struct chaos_error *error)
{
	const struct link *link = routed->link;
	struct prefix ip, source;
	struct route route;

	if (parse_ip(text, &ip, error) || check_free(link, text, &ip, error) ||
	    enable_family(link, ip.family, error) ||
	    borrow_address(routed, ip.family, &source, error))
		return -1;
	/* IPv6 prefers the link's address by itself. */
	if (routing_add(link->index, &ip, ip.family == AF_INET && source.bits ? &source : NULL) &&
	    errno != EEXIST)
		return error_errno(error, "cannot add a route to ip %s", text);
	if (routing_look_up(&ip, &route) || route.index != link->index)
		return refuse_taken(text, &route, error);

	/* Linux answers ARP for whatever it routes elsewhere, but NDP only for listed hosts. */
	if (ip.bits != prefix_host_bits(AF_INET6) || routed->gateway < 0)
		return 0;
	may_have_proxies = true;
	if (routing_add_proxy(&(struct route){ .to = ip, .index = routed->gateway }))
		return error_errno(error, "cannot add an NDP proxy for ip %s", text);
	return 0;
}

int route_join(const struct hotplug *request, struct link *link, struct chaos_error *error)
{
	struct routed routed = { .link = link, .gatewaydev = hotplug_key(request, "gatewaydev") };
	const char *ips = hotplug_key(request, "ip"), *text;
	char copy[CONFIG_IP_MAX + 1], *rest = copy;

	if (!ips || snprintf(copy, sizeof(copy), "%s", ips) > CONFIG_IP_MAX)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "a routed vif needs an ip of at most %d bytes", CONFIG_IP_MAX);
	routed.gateway = link_index(routed.gatewaydev ? routed.gatewaydev : DEFAULT_GATEWAY);
	if (routed.gatewaydev && routed.gateway < 0)
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "gatewaydev \"%s\" does not exist",
				 routed.gatewaydev);
	/* Or the guest could make itself Domain-0's router. */
	if (link_set_sysctl(link, "ipv6", "accept_ra", "0") && errno != ENOENT)
		return error_errno(error, "cannot turn off router advertisements");
	if (!link->mtu)
		link->mtu = NETWORK_DEFAULT_MTU;
	if (link_place(link, NULL, true, error))
		return -1;

	guard(&lock);
	while ((text = strsep(&rest, " ")))
		if (*text && route_ip(&routed, text, error))
			return -1;
	return 0;
}

static void sweep_proxy(const struct route *proxy)
{
	struct route route;

	guard(&lock);
	if ((!routing_look_up(&proxy->to, &route) && leads_to_a_vif(&route)) ||
	    routing_remove_proxy(proxy))
		may_have_proxies = true;
}

/* A plug raises the flag with the lock held, before it adds a proxy. */
static bool needs_sweep(void)
{
	guard(&lock);
	return atomic_exchange(&may_have_proxies, false);
}

int route_sweep(void)
{
	cleanup_vector struct vector proxies = { 0 };

	if (needs_sweep() && routing_list_proxies(&proxies)) {
		may_have_proxies = true;
		return -1;
	}
	for (const struct route *proxy = proxies.items; proxy && proxy->to.family; proxy++)
		sweep_proxy(proxy);
	return 0;
}
