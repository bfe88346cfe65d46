// SPDX-License-Identifier: BSD-2-Clause
/* Putting a vif on the network that its keys name. */
#include "netlink.h"
#include "network.h"

const char *const vif_keys[] = { "network",    "bridge",   "vifname", "mtu",	"mac", "ip",
				 "gatewaydev", "isolated", "managed", "record", NULL };

static int bridge_join(const struct hotplug *request, struct link *link, struct chaos_error *error)
{
	const char *bridge = hotplug_key(request, "bridge");
	const char *isolated = hotplug_key(request, "isolated");
	bool is_isolated = isolated && !strcmp(isolated, "1");
	int bridge_mtu;

	if (!bridge)
		return error_set(error, CHAOS_ERROR_INVALID, "it names no bridge");
	bridge_mtu = link_mtu(bridge);
	if (bridge_mtu < 0)
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "bridge \"%s\" does not exist",
				 bridge);
	if (!link->mtu)
		link->mtu = bridge_mtu;
	if (link->new_name && link_mark_bridged(link))
		return error_errno(error, "cannot set its group");
	/* A guest that already runs may be sending, so its port is isolated before it is up. */
	if (link_turn_ipv6_off(link, error) || link_place(link, bridge, !is_isolated, error))
		return -1;
	/* A bridge follows its smallest port, and one guest must not change it for all. */
	if (link->mtu != (uint32_t)bridge_mtu)
		link_set_mtu(bridge, bridge_mtu);
	if (isolated && netlink_set_port(link->index, NETLINK_LIST(NETLINK_U8(IFLA_BRPORT_ISOLATED,
									      is_isolated))))
		return error_errno(error, "cannot isolate it on bridge \"%s\"", bridge);
	if (is_isolated && link_set_up(link))
		return error_errno(error, "cannot bring it up");
	bridges_note_vif();
	return 0;
}

/* Whoever made the guest puts it on a network, and brings it up. */
static int leave_down(const struct hotplug *request, struct link *link, struct chaos_error *error)
{
	(void)request;
	link->mtu = link->mtu ?: NETWORK_DEFAULT_MTU;
	return link_place(link, NULL, false, error);
}

/* The first is the default. */
static const struct network {
	const char *name;
	enum queue queue;
	int (*join)(const struct hotplug *request, struct link *link, struct chaos_error *error);
	const char *bridge_ends_at; /* what may follow a bridge's name. NULL if it has none */
} networks[] = {
	{ "bridge", QUEUE_LINKS, bridge_join, "" }, { "openvswitch", QUEUE_SWITCH, ovs_join, ".:" },
	{ "route", QUEUE_LINKS, route_join, NULL }, { "managed", QUEUE_LINKS, managed_join, NULL },
	{ "none", QUEUE_LINKS, leave_down, NULL },
};

static const struct network *network_of(const struct hotplug *request)
{
	const char *name = hotplug_key(request, "network");

	for (size_t i = 0; i < COUNT_OF(networks); i++)
		if (!name || !strcmp(name, networks[i].name))
			return &networks[i];
	return NULL;
}

enum queue vif_queue(const struct hotplug *request)
{
	const struct network *network = network_of(request);

	return network ? network->queue : QUEUE_LINKS;
}

static void take_name(const char *name, void *interface)
{
	snprintf(interface, IFNAMSIZ, "%s", name);
}

/* sysfs knows the interface even if it has been renamed, and a moment before all others. */
bool vif_find_link(const char *folder, struct link *link)
{
	folder_visit(AT_FDCWD, formatted("%s/net", folder), take_name, link->name);
	link->index = link->name[0] ? link_index(link->name) : -1;
	return link->index >= 0;
}

int vif_plug(struct hotplug *request, struct chaos_error *error)
{
	const struct network *network = network_of(request);
	const char *mtu = hotplug_key(request, "mtu");
	struct link link = {
		.new_name = hotplug_key(request, "vifname"),
		.mtu = mtu ? strtoul(mtu, NULL, 10) : 0,
	};

	if (!network)
		return error_set(error, CHAOS_ERROR_INVALID, "xendevd knows no network \"%s\"",
				 hotplug_key(request, "network"));
	if (!vif_find_link(request->folder, &link))
		return HOTPLUG_TOO_EARLY;
	/* A shell was plugged in for its pool. */
	managed_leave(link.index, &link);
	if (network->join(request, &link, error))
		return -1;
	request->mtu = link.mtu;
	return 0;
}

static bool belongs_on(const struct hotplug *request, const struct network *network,
		       const char *bridge)
{
	const char *own = hotplug_key(request, "bridge");
	size_t length;

	if (!network || !network->bridge_ends_at || !own)
		return false;
	length = strcspn(own, network->bridge_ends_at);
	return !*bridge || (strlen(bridge) == length && !strncmp(own, bridge, length));
}

/* It keeps its name, the MTU that the guest was told, and whether it is up. */
int vif_rejoin(const struct hotplug *request, const char *bridge, struct chaos_error *error)
{
	const struct network *network = network_of(request);
	struct link link = { 0 };

	if (!belongs_on(request, network, bridge) || !vif_find_link(request->folder, &link) ||
	    link_master(&link) != MASTER_NONE || link_take_down(&link))
		return 0;
	if (network->join(request, &link, error)) {
		/* Or the next try would take it for one that is meant to be down. */
		if (link_master(&link) == MASTER_NONE)
			link_set_up(&link);
		return -1;
	}
	log_line(LOG_INFO, "%s is back on bridge %s", link.name, hotplug_key(request, "bridge"));
	return 0;
}
