// SPDX-License-Identifier: BSD-2-Clause
/* Each frame that a link receives goes out of its vif, and the other way round. */
#include <arpa/inet.h>

#include "netlink.h"
#include "network.h"

#include <linux/if_ether.h>
#include <linux/pkt_cls.h>
#include <linux/tc_act/tc_mirred.h>

#define INGRESS TC_H_MAKE(TC_H_INGRESS, 0)
#define TEXT_VALUE(type, text) { type, text, sizeof(text) }
#define NESTED(type, ...) { (type) | NLA_F_NESTED, NETLINK_LIST(__VA_ARGS__), 0 }

enum priority {
	PRIORITY_ARP = 1,
	PRIORITY_ANSWERS,
	PRIORITY_REST
};

struct join {
	const struct network_link *link;
	struct short_text vif;
	bool has_resolver;
};

static int change_queue(int kind, int flags, int index)
{
	const struct tcmsg queue = { .tcm_ifindex = index,
				     .tcm_handle = INGRESS,
				     .tcm_parent = TC_H_INGRESS };

	return netlink_call(kind, flags, &queue,
			    .attributes = NETLINK_LIST(TEXT_VALUE(TCA_KIND, "ingress")));
}

/* A namespace that outlasts its task still has the queue of an earlier guest. */
static int add_queue(int index)
{
	if (!change_queue(RTM_NEWQDISC, NLM_F_CREATE | NLM_F_EXCL, index))
		return 0;
	if (errno != EEXIST || change_queue(RTM_DELQDISC, 0, index))
		return -1;
	return change_queue(RTM_NEWQDISC, NLM_F_CREATE | NLM_F_EXCL, index);
}

static int add_filter(int index, int priority, uint16_t protocol,
		      const struct netlink_attribute *attributes)
{
	const struct tcmsg filter = { .tcm_ifindex = index,
				      .tcm_parent = INGRESS,
				      .tcm_info = TC_H_MAKE(priority << 16, htons(protocol)) };

	return netlink_call(RTM_NEWTFILTER, NLM_F_CREATE | NLM_F_EXCL, &filter,
			    .attributes = attributes);
}

static int send_on(int from, int priority, uint16_t protocol, const struct tc_mirred *action)
{
	return add_filter(from, priority, protocol,
			  NETLINK_LIST(TEXT_VALUE(TCA_KIND, "matchall"),
				       NESTED(TCA_OPTIONS,
					      NESTED(TCA_MATCHALL_ACT,
						     NESTED(1, TEXT_VALUE(TCA_ACT_KIND, "mirred"),
							    NESTED(TCA_ACT_OPTIONS,
								   { TCA_MIRRED_PARMS, action,
								     sizeof(*action) }))))));
}

static int redirect(int from, int to)
{
	const struct tc_mirred action = { .action = TC_ACT_STOLEN,
					  .eaction = TCA_EGRESS_REDIR,
					  .ifindex = to };

	return add_queue(from) ?: send_on(from, PRIORITY_REST, ETH_P_ALL, &action);
}

/* IPv4 with no options, its first fragment, and then the two ports. */
static int keep_answers(int link)
{
	const struct tc_u32_key keys[] = {
		{ .mask = htonl(0x0f000000), .val = htonl(0x05000000) },
		{ .mask = htonl(0x1fff), .off = 4 },
		{ .mask = htonl(0xffff0000 | RESOLVER_FIRST_PORT),
		  .val = htonl(RESOLVER_PORT << 16 | RESOLVER_FIRST_PORT),
		  .off = 20 },
	};
	const struct tc_u32_sel header = { .flags = TC_U32_TERMINAL, .nkeys = COUNT_OF(keys) };
	char selector[sizeof(header) + sizeof(keys)];

	memcpy(mempcpy(selector, &header, sizeof(header)), keys, sizeof(keys));
	return add_filter(
		link, PRIORITY_ANSWERS, ETH_P_IP,
		NETLINK_LIST(TEXT_VALUE(TCA_KIND, "u32"),
			     NESTED(TCA_OPTIONS, { TCA_U32_SEL, selector, sizeof(selector) })));
}

/* Docker's resolver asks other servers from the namespace, so that needs their answers, and ARP. */
static int share_with_resolver(int link, int vif)
{
	const struct tc_mirred copy = { .action = TC_ACT_OK,
					.eaction = TCA_EGRESS_MIRROR,
					.ifindex = vif };

	return file_write_text(AT_FDCWD, "/proc/sys/net/ipv4/ip_local_port_range", formatted("%u 65535", RESOLVER_FIRST_PORT)) ?:
		       send_on(link, PRIORITY_ARP, ETH_P_ARP, &copy) ?:
								       keep_answers(link);
}

/* It comes up last, so the namespace's own stack never hears the guest, nor talks to it. */
static int join_inside(void *context, struct chaos_error *error)
{
	const struct join *join = context;
	int vif = if_nametoindex(join->vif.text);

	file_write_text(AT_FDCWD,
			formatted("/proc/sys/net/ipv6/conf/%s/disable_ipv6", join->vif.text), "1");
	if (!vif || redirect(vif, join->link->index) || redirect(join->link->index, vif) ||
	    (join->has_resolver && share_with_resolver(join->link->index, vif)) ||
	    netlink_set_link(vif, IFF_UP, IFF_UP,
			     NETLINK_LIST(NETLINK_U32(IFLA_MTU, join->link->mtu))))
		return error_errno(error, "cannot join %s to %s", join->vif.text, join->link->name);
	return 0;
}

int network_join(const struct network *network, uint32_t domid, struct chaos_error *error)
{
	for (size_t i = 0; i < network->count; i++) {
		struct join join = { &network->links[i], short_text("vif%u.%zu", domid, i),
				     network->has_resolver };
		int vif = if_nametoindex(join.vif.text);

		if (!vif ||
		    netlink_set_link(vif, 0, 0,
				     NETLINK_LIST(NETLINK_U32(IFLA_NET_NS_FD, namespace_fd()))))
			return error_errno(error, "cannot move %s to the task's network",
					   join.vif.text);
		if (namespace_visit(join_inside, &join, error))
			return -1;
	}
	return 0;
}
