// SPDX-License-Identifier: BSD-2-Clause
/*
 * xendevd plugs veth links in, in a network namespace of this program's own, and libnl-route says
 * what became of them. Wrong would be: a link with another bridge, name, MTU or isolation than its
 * keys ask for, or an address that two guests get.
 */
#include "../../xendevd/network.h"
#include "unit.h"

#include <arpa/inet.h>
#include <err.h>
#include <netlink/route/addr.h>
#include <netlink/route/link/bridge.h>
#include <netlink/route/link/veth.h>
#include <netlink/route/neighbour.h>
#include <netlink/route/route.h>
#include <sched.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "netlink.h"

#define VIFS 4
#define KEYS(...) ((const char *[]){ __VA_ARGS__, NULL })

DEFINE_CLEANUP(put_link, struct rtnl_link, rtnl_link_put)
DEFINE_CLEANUP(free_cache, struct nl_cache, nl_cache_free)

/* By domain id. */
static struct vif {
	struct noxs_keys keys;
	int index;
	char text[NOXS_PRIVATE_TEXT];
	char cause[256];
	uint32_t mtu; /* that it was told */
} vifs[VIFS];
static struct nl_sock *kernel;

/* What is not under test. */

const char *const vbd_keys[] = { NULL };

int vbd_plug(UNUSED struct hotplug *request, UNUSED struct chaos_error *error)
{
	abort();
}

int ovs_join(UNUSED const struct hotplug *request, UNUSED struct link *link,
	     UNUSED struct chaos_error *error)
{
	abort();
}

int managed_join(UNUSED const struct hotplug *request, UNUSED struct link *link,
		 UNUSED struct chaos_error *error)
{
	abort();
}

void managed_leave(UNUSED int index, UNUSED const struct link *link)
{
}

void bridges_note_vif(void)
{
}

/* What sysfs says of a real vif. */

bool __wrap_link_is_vif(const char *name);
int __wrap_folder_visit(int dir, const char *folder, void (*visit)(const char *, void *),
			void *context);

bool __wrap_link_is_vif(const char *name)
{
	return !strncmp(name, "vif", 3);
}

int __wrap_folder_visit(UNUSED int dir, const char *folder, void (*visit)(const char *, void *),
			void *context)
{
	char name[IFNAMSIZ];

	if (if_indextoname(vifs[strtoul(strchr(folder, '-') + 1, NULL, 10)].index, name))
		visit(name, context);
	return 0;
}

/* A store in memory. */

static int open_store(UNUSED struct hotplug *request)
{
	return 0;
}

static void close_store(UNUSED struct hotplug *request)
{
}

static int read_keys(struct hotplug *request, const char *const *names, struct noxs_keys *values)
{
	for (; *names; names++) {
		const char *value = noxs_keys_get(&vifs[request->device.domid].keys, *names);

		if (value)
			noxs_keys_set(values, *names, value);
	}
	return 0;
}

static int take_answer(struct hotplug *request, const struct answer *answer)
{
	struct vif *vif = &vifs[request->device.domid];

	noxs_keys_set(&vif->keys, NOXS_HOTPLUG_STATUS, answer->status);
	snprintf(vif->cause, sizeof(vif->cause), "%s", answer->cause ?: "");
	vif->mtu = answer->mtu;
	return 0;
}

static const struct hotplug_store store = { "test", NOXS_HOTPLUG_STATUS, open_store, read_keys,
					    NULL,   take_answer,	 close_store };

static enum queue serve(int domid, struct hotplug_task task)
{
	char sysname[16];

	task.store = &store;
	snprintf(sysname, sizeof(sysname), "vif-%d-0", domid);
	assert_true(hotplug_choose(&task, sysname));
	return hotplug_serve(&task);
}

static void ask_for(int domid, const char *const *keys)
{
	struct vif *vif = &vifs[domid];

	vif->keys = (struct noxs_keys){ .text = vif->text, .capacity = sizeof(vif->text) };
	for (; *keys; keys += 2)
		assert_true(noxs_keys_set(&vif->keys, keys[0], keys[1]));
	noxs_keys_set(&vif->keys, NOXS_HOTPLUG_STATUS, NOXS_HOTPLUG_PENDING);
}

static const char *status_of(int domid)
{
	return noxs_keys_get(&vifs[domid].keys, NOXS_HOTPLUG_STATUS);
}

/* Returns the cause of a refusal, or else the status. */
static const char *plug(int domid, const char *const *keys)
{
	ask_for(domid, keys);
	assert_int_equal(serve(domid, (struct hotplug_task){ 0 }), QUEUE_NONE);
	return *vifs[domid].cause ? vifs[domid].cause : status_of(domid);
}

#define assert_plugs(domid, ...) \
	assert_string_equal(plug(domid, KEYS(__VA_ARGS__)), NOXS_HOTPLUG_CONNECTED)
#define assert_refused(cause, domid, ...) assert_string_equal(plug(domid, KEYS(__VA_ARGS__)), cause)

static void rejoin_all(const char *bridge)
{
	struct hotplug_task task = { .is_rejoin = true };

	snprintf(task.bridge, sizeof(task.bridge), "%s", bridge);
	for (int domid = 0; domid < VIFS; domid++)
		assert_int_equal(serve(domid, task), QUEUE_NONE);
}

/* The host. */

static struct rtnl_link *find(int index)
{
	struct rtnl_link *link;

	assert_int_equal(rtnl_link_get_kernel(kernel, index, NULL, &link), 0);
	return link;
}

static void add_bridge(const char *name, unsigned int mtu)
{
	cleanup(put_link) struct rtnl_link *bridge = rtnl_link_bridge_alloc();

	rtnl_link_set_name(bridge, name);
	rtnl_link_set_mtu(bridge, mtu);
	rtnl_link_set_flags(bridge, IFF_UP);
	assert_int_equal(rtnl_link_add(kernel, bridge, NLM_F_CREATE), 0);
}

static void remove_link(int index)
{
	cleanup(put_link) struct rtnl_link *link = find(index);

	assert_int_equal(rtnl_link_delete(kernel, link), 0);
}

static void add_address(const char *name, const char *text)
{
	struct rtnl_addr *address = rtnl_addr_alloc();
	struct nl_addr *local;

	assert_int_equal(nl_addr_parse(text, AF_UNSPEC, &local), 0);
	rtnl_addr_set_ifindex(address, if_nametoindex(name));
	rtnl_addr_set_local(address, local);
	rtnl_addr_set_flags(address, IFA_F_NODAD);
	assert_int_equal(rtnl_addr_add(kernel, address, 0), 0);
	nl_addr_put(local);
	rtnl_addr_put(address);
}

static void note_isolation(struct nlmsghdr *reply, void *is_isolated)
{
	static const int path[] = { IFLA_INFO_SLAVE_DATA, IFLA_BRPORT_ISOLATED };
	struct nlattr *at = nlmsg_find_attr(reply, sizeof(struct ifinfomsg), IFLA_LINKINFO);

	for (size_t i = 0; at && i < COUNT_OF(path); i++)
		at = nla_find(nla_data(at), nla_len(at), path[i]);
	*(bool *)is_isolated = at && nla_get_u8(at);
}

/* libnl-route does not know this flag. */
static bool is_isolated(int index)
{
	const struct ifinfomsg header = { .ifi_index = index };
	bool found = false;

	assert_int_equal(netlink_call(RTM_GETLINK, 0, &header, .on_reply = note_isolation,
				      .context = &found),
			 0);
	return found;
}

/* "NAME MASTER MTU up|down[ isolated]" */
static const char *describe(int index)
{
	cleanup(put_link) struct rtnl_link *link = find(index);
	char master[IFNAMSIZ] = "-";
	static char text[80];

	if_indextoname(rtnl_link_get_master(link), master);
	snprintf(text, sizeof(text), "%s %s %u %s%s", rtnl_link_get_name(link), master,
		 rtnl_link_get_mtu(link), rtnl_link_get_flags(link) & IFF_UP ? "up" : "down",
		 is_isolated(index) ? " isolated" : "");
	return text;
}

#define assert_vif(domid, wanted) assert_string_equal(describe(vifs[domid].index), wanted)

/* Each that xendevd has made, as "TO[ from SOURCE];". */
static const char *routes_of(int domid)
{
	cleanup(free_cache) struct nl_cache *routes = NULL;
	static char text[256];
	char address[64], *end = text;

	*end = '\0';
	assert_int_equal(rtnl_route_alloc_cache(kernel, AF_UNSPEC, 0, &routes), 0);
	for (struct nl_object *at = nl_cache_get_first(routes); at; at = nl_cache_get_next(at)) {
		struct rtnl_route *route = (struct rtnl_route *)at;
		struct nl_addr *source = rtnl_route_get_pref_src(route);

		if (rtnl_route_get_protocol(route) != RTPROT_BOOT ||
		    rtnl_route_nh_get_ifindex(rtnl_route_nexthop_n(route, 0)) != vifs[domid].index)
			continue;
		end = stpcpy(end, nl_addr2str(rtnl_route_get_dst(route), address, sizeof(address)));
		if (source)
			end += sprintf(end, " from %s",
				       nl_addr2str(source, address, sizeof(address)));
		end = stpcpy(end, ";");
	}
	return text;
}

static bool has_proxy(const char *bridge, const char *address)
{
	const struct ndmsg header = { AF_INET6, .ndm_ifindex = if_nametoindex(bridge),
				      .ndm_flags = NTF_PROXY };
	struct in6_addr to;

	inet_pton(AF_INET6, address, &to);
	return !netlink_call(RTM_GETNEIGH, 0, &header,
			     .attributes = NETLINK_LIST({ NDA_DST, &to, sizeof(to) }));
}

static const char *sysctl(const char *path)
{
	static char value[8];

	read_line(value, sizeof(value), "/proc/sys/net/%s", path);
	return value;
}

static int make_host(UNUSED void **state)
{
	assert_return_code(unshare(CLONE_NEWNET), errno);
	kernel = nl_socket_alloc();
	assert_int_equal(nl_connect(kernel, NETLINK_ROUTE), 0);
	add_bridge("br0", 1400);
	add_bridge("br1", 1500);
	for (int domid = 0; domid < VIFS; domid++) {
		char name[24], peer[24];

		snprintf(name, sizeof(name), "vif%d.0", domid);
		snprintf(peer, sizeof(peer), "guest%d", domid);
		assert_int_equal(rtnl_link_veth_add(kernel, name, peer, getpid()), 0);
		vifs[domid] = (struct vif){ .index = if_nametoindex(name) };
		ask_for(domid, KEYS(NULL));
	}
	return 0;
}

static int leave_host(UNUSED void **state)
{
	nl_socket_free(kernel);
	netlink_close();
	return 0;
}

static void vif_joins_its_bridge_and_takes_its_mtu(UNUSED void **state)
{
	assert_plugs(0, "bridge", "br0");
	assert_vif(0, "vif0.0 br0 1400 up");
	assert_int_equal(vifs[0].mtu, 1400);
	assert_string_equal(sysctl("ipv6/conf/vif0.0/disable_ipv6"), "1");
}

static void small_mtu_does_not_shrink_the_bridge(UNUSED void **state)
{
	assert_plugs(0, "bridge", "br1", "mtu", "1300");
	assert_plugs(1, "bridge", "br1");
	assert_vif(0, "vif0.0 br1 1300 up");
	assert_vif(1, "vif1.0 br1 1500 up");
	assert_string_equal(describe(if_nametoindex("br1")), "br1 - 1500 up");
}

static void vif_of_a_shell_moves_and_is_renamed(UNUSED void **state)
{
	assert_plugs(0, "bridge", "br0", "isolated", "1");
	assert_vif(0, "vif0.0 br0 1400 up isolated");
	assert_plugs(0, "bridge", "br0", "isolated", "0");
	assert_vif(0, "vif0.0 br0 1400 up");
	assert_plugs(0, "bridge", "br1", "vifname", "web");
	assert_vif(0, "web br1 1500 up");
	assert_plugs(0, "network", "route", "ip", "10.0.0.2");
	assert_vif(0, "web - 1500 up");
}

static void refusal_names_its_cause(UNUSED void **state)
{
	assert_refused("bridge \"br2\" does not exist", 0, "bridge", "br2");
	assert_refused("bridge \"br0:1\" does not exist", 0, "bridge", "br0:1");
	assert_refused("it names no bridge", 0, "mtu", "1500");
	assert_refused("xendevd knows no network \"nat\"", 0, "network", "nat");
	assert_string_equal(status_of(0), NOXS_HOTPLUG_FAILED);
	assert_refused("vifname \"br1\" is taken by another interface", 0, "bridge", "br0",
		       "vifname", "br1");
	assert_string_equal(status_of(0), NOXS_HOTPLUG_BUSY);
	assert_plugs(0, "bridge", "br0");
}

static void request_waits_for_its_link_and_its_queue(UNUSED void **state)
{
	remove_link(vifs[0].index);
	assert_string_equal(plug(0, KEYS("bridge", "br0")), NOXS_HOTPLUG_PENDING);
	ask_for(1, KEYS("network", "openvswitch", "bridge", "ovs0"));
	assert_int_equal(serve(1, (struct hotplug_task){ 0 }), QUEUE_SWITCH);
	assert_vif(1, "vif1.0 - 1500 down");
}

static void vifs_return_to_a_bridge_that_is_made_again(UNUSED void **state)
{
	assert_plugs(0, "bridge", "br0", "vifname", "web");
	assert_plugs(1, "bridge", "br0", "mtu", "1300", "isolated", "1");
	assert_plugs(2, "bridge", "br0");
	assert_plugs(3, "bridge", "br1");
	netlink_set_link(vifs[2].index, 0, IFF_UP, NULL);
	remove_link(if_nametoindex("br0"));
	remove_link(if_nametoindex("br1"));
	rejoin_all("");
	assert_vif(0, "web - 1400 up");

	add_bridge("br0", 1500);
	add_bridge("br1", 1500);
	rejoin_all("br0");
	assert_vif(0, "web br0 1400 up");
	assert_vif(1, "vif1.0 br0 1300 up isolated");
	assert_vif(2, "vif2.0 br0 1400 down");
	assert_vif(3, "vif3.0 - 1500 up");
	assert_string_equal(describe(if_nametoindex("br0")), "br0 - 1500 up");
	rejoin_all("");
	assert_vif(3, "vif3.0 br1 1500 up");
}

static void vif_that_was_moved_by_hand_stays(UNUSED void **state)
{
	assert_plugs(0, "bridge", "br0");
	netlink_set_link(vifs[0].index, 0, 0,
			 NETLINK_LIST(NETLINK_U32(IFLA_MASTER, if_nametoindex("br1"))));
	rejoin_all("");
	assert_vif(0, "vif0.0 br1 1400 up");
}

#define ROUTED(ips) "network", "route", "gatewaydev", "br0", "ip", ips

static void routed_vif_gets_its_hosts_and_networks(UNUSED void **state)
{
	add_address("br0", "10.0.0.1/24");
	/* The second time is that of a xendevd that was killed. */
	for (int i = 0; i < 2; i++) {
		assert_plugs(0, ROUTED("10.0.0.2/24 10.1.0.0/16"));
		assert_string_equal(routes_of(0),
				    "10.0.0.2 from 10.0.0.1;10.1.0.0/16 from 10.0.0.1;");
	}
	assert_string_equal(sysctl("ipv4/conf/vif0.0/proxy_arp"), "1");
	assert_string_equal(sysctl("ipv6/conf/vif0.0/accept_ra"), "0");
}

static void address_is_routed_to_only_one_place(UNUSED void **state)
{
	assert_refused("gatewaydev \"br0\" has no IPv4 address", 0, ROUTED("10.0.0.2"));
	add_address("br0", "10.0.0.1/24");
	assert_plugs(0, ROUTED("10.1.2.0/24"));
	assert_refused("ip 10.1.2.3 is already routed to another guest, on vif0.0", 1,
		       ROUTED("10.1.2.3"));
	assert_refused("ip 10.1.0.0/16 is already routed to another guest, on vif0.0", 1,
		       ROUTED("10.1.0.0/16"));
	assert_refused("ip 10.0.0.1 is Domain-0's own", 1, ROUTED("10.0.0.1"));
	assert_refused("ip 224.0.0.1 cannot be a guest's", 1, ROUTED("224.0.0.1"));
	assert_refused("ip 10.0.0.2/33 is not an address", 1, ROUTED("10.0.0.2/33"));
	assert_string_equal(routes_of(1), "");
}

static void ndp_proxy_goes_with_its_vif(UNUSED void **state)
{
	assert_plugs(0, ROUTED("fd00::2"));
	assert_plugs(1, ROUTED("fd00::3"));
	assert_refused("IPv6 needs an mtu of at least 1280", 2, ROUTED("fd00::4"), "mtu", "1000");
	assert_string_equal(routes_of(0), "fd00::2;");
	assert_true(has_proxy("br0", "fd00::2"));
	remove_link(vifs[0].index);
	assert_int_equal(route_sweep(), 0);
	assert_false(has_proxy("br0", "fd00::2"));
	assert_true(has_proxy("br0", "fd00::3"));
	remove_link(vifs[1].index);
	assert_int_equal(route_sweep(), 0);
	assert_false(has_proxy("br0", "fd00::3"));
}

#define host_test(function) cmocka_unit_test_setup_teardown(function, make_host, leave_host)

int main(void)
{
	const struct CMUnitTest tests[] = {
		host_test(vif_joins_its_bridge_and_takes_its_mtu),
		host_test(small_mtu_does_not_shrink_the_bridge),
		host_test(vif_of_a_shell_moves_and_is_renamed),
		host_test(refusal_names_its_cause),
		host_test(request_waits_for_its_link_and_its_queue),
		host_test(vifs_return_to_a_bridge_that_is_made_again),
		host_test(vif_that_was_moved_by_hand_stays),
		host_test(routed_vif_gets_its_hosts_and_networks),
		host_test(address_is_routed_to_only_one_place),
		host_test(ndp_proxy_goes_with_its_vif),
	};

	if (unshare(CLONE_NEWUSER))
		err(EXIT_FAILURE, "cannot make a user namespace");
	return cmocka_run_group_tests(tests, NULL, NULL);
}
