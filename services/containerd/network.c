// SPDX-License-Identifier: BSD-2-Clause
/* What a namespace's interfaces have is read from the kernel, and replayed in the guest. */
#include "network.h"

#include <net/if_arp.h>

#include "calls.h"
#include "netlink.h"

#include <linux/fib_rules.h>

#define LINK_FLAGS (IFF_UP | IFF_LOOPBACK)

struct survey {
	struct network *network;
	struct chaos_error *error;
	int result;
	bool wants_gateways;
};

static void note_link(struct nlmsghdr *reply, void *context)
{
	const struct ifinfomsg *header = nlmsg_data(reply);
	const struct nlattr *named = nlmsg_find_attr(reply, sizeof(*header), IFLA_IFNAME);
	const uint8_t *mac = netlink_value(reply, sizeof(*header), IFLA_ADDRESS, 6);
	const uint32_t *mtu = netlink_value(reply, sizeof(*header), IFLA_MTU, sizeof(*mtu));
	const char *name = named ? nla_data(named) : "";
	struct survey *survey = context;
	struct network_link *link = &survey->network->links[survey->network->count];

	if ((header->ifi_flags & LINK_FLAGS) != IFF_UP || survey->result)
		return;
	if (starts_with(name, "vif"))
		survey->result =
			error_invalid(survey->error, "the network namespace has another guest");
	else if (header->ifi_type != ARPHRD_ETHER || !mac || !mtu)
		survey->result = error_invalid(
			survey->error, "a guest cannot take the place of %s, which is not Ethernet",
			name);
	else if (survey->network->count == NETWORK_LINKS_MAX)
		survey->result = error_invalid(survey->error,
					       "a guest takes the place of at most %d interfaces",
					       NETWORK_LINKS_MAX);
	if (survey->result)
		return;
	*link = (struct network_link){ .index = header->ifi_index, .mtu = *mtu };
	strlcpy(link->name, name, sizeof(link->name));
	snprintf(link->mac, sizeof(link->mac), "%02x:%02x:%02x:%02x:%02x:%02x", mac[0], mac[1],
		 mac[2], mac[3], mac[4], mac[5]);
	survey->network->count++;
}

/* Where it names its interface, or NULL. */
static int *index_in(struct nlmsghdr *message)
{
	if (message->nlmsg_type == RTM_NEWADDR)
		return (int *)&((struct ifaddrmsg *)nlmsg_data(message))->ifa_index;
	if (message->nlmsg_type == RTM_NEWNEIGH)
		return &((struct ndmsg *)nlmsg_data(message))->ndm_ifindex;
	if (message->nlmsg_type == RTM_NEWRULE)
		return NULL;
	return (int *)netlink_value(message, sizeof(struct rtmsg), RTA_OIF, sizeof(int));
}

/* Two interfaces may each have a route to one place, and the first then counts. */
static void keep(struct survey *survey, struct nlmsghdr *reply)
{
	struct nlmsghdr *copy =
		memcpy(need(allocate(reply->nlmsg_len, NULL)), reply, reply->nlmsg_len);

	copy->nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK | NLM_F_CREATE | NLM_F_APPEND;
	list_add(&survey->network->messages, (char *)copy);
}

/*
 * The guest makes the same link-local address. The others have been checked for duplicates. A
 * plugin may have removed an address's route, so that comes with the other routes.
 */
static void note_address(struct nlmsghdr *reply, void *context)
{
	struct ifaddrmsg *header = nlmsg_data(reply);
	uint32_t *flags =
		(uint32_t *)netlink_value(reply, sizeof(*header), IFA_FLAGS, sizeof(*flags));

	if (header->ifa_family == AF_INET6 && header->ifa_scope == RT_SCOPE_LINK)
		return;
	if (flags)
		*flags = IFA_F_NOPREFIXROUTE | (header->ifa_family == AF_INET6 ? IFA_F_NODAD : 0);
	keep(context, reply);
}

/* The local table follows from the addresses. A route through a gateway needs the route to that. */
static void note_route(struct nlmsghdr *reply, void *context)
{
	struct rtmsg *header = nlmsg_data(reply);
	struct survey *survey = context;

	if (header->rtm_table == RT_TABLE_LOCAL ||
	    survey->wants_gateways != !!nlmsg_find_attr(reply, sizeof(*header), RTA_GATEWAY))
		return;
	if (nlmsg_find_attr(reply, sizeof(*header), RTA_MULTIPATH))
		survey->result = error_invalid(survey->error,
					       "a guest cannot have a route with several paths");
	header->rtm_flags &= RTNH_F_ONLINK;
	keep(survey, reply);
}

/* The guest has the kernel's own. */
static void note_rule(struct nlmsghdr *reply, void *context)
{
	const struct fib_rule_hdr *header = nlmsg_data(reply);
	const uint8_t *maker = netlink_value(reply, sizeof(*header), FRA_PROTOCOL, sizeof(*maker));

	if ((header->family == AF_INET || header->family == AF_INET6) &&
	    !(maker && *maker == RTPROT_KERNEL))
		keep(context, reply);
}

static void note_neighbour(struct nlmsghdr *reply, void *context)
{
	if (((struct ndmsg *)nlmsg_data(reply))->ndm_state & NUD_PERMANENT)
		keep(context, reply);
}

#define dump(kind, header, note, survey)                                          \
	netlink_call(kind, NLM_F_DUMP, &(struct header){ 0 }, .on_reply = (note), \
		     .context = (survey))

static int dump_settings(struct survey *survey)
{
	if (dump(RTM_GETADDR, ifaddrmsg, note_address, survey) ||
	    dump(RTM_GETRULE, fib_rule_hdr, note_rule, survey) ||
	    dump(RTM_GETROUTE, rtmsg, note_route, survey))
		return -1;
	survey->wants_gateways = true;
	return dump(RTM_GETROUTE, rtmsg, note_route, survey) ?:
		       dump(RTM_GETNEIGH, ndmsg, note_neighbour, survey);
}

static int look(void *network, struct chaos_error *error)
{
	struct survey survey = { network, error, 0, false };

	if (dump(RTM_GETLINK, ifinfomsg, note_link, &survey) ||
	    (survey.network->count && dump_settings(&survey)))
		return error_errno(error, "cannot read the task's network");
	return survey.result;
}

int network_survey(struct network *network, struct chaos_error *error)
{
	return namespace_visit(look, network, error);
}

void network_free(struct network *network)
{
	list_free(&network->messages);
}

static int name_links(const struct network *network, int *indices, struct chaos_error *error)
{
	for (const struct network_link *link = network->links;
	     link < network->links + network->count; link++) {
		cleanup_json struct json_object *reply =
			guest_ask("name-link", 0,
				  OBJECT(TEXT("mac", link->mac), TEXT("name", link->name),
					 NUMBER("mtu", link->mtu)),
				  CALL_MS, error);

		if (!reply)
			return -1;
		*indices++ = number_at(reply, "index");
	}
	return 0;
}

int network_configure(const struct network *network, struct chaos_error *error)
{
	cleanup_json struct json_object *messages = need(json_object_new_array());
	int indices[NETWORK_LINKS_MAX];

	if (name_links(network, indices, error) || (network->has_resolver && resolver_start(error)))
		return -1;
	for (struct nlmsghdr **message = network->messages.items; message && *message; message++) {
		int *index = index_in(*message);
		size_t at = 0;

		while (index && at < network->count && network->links[at].index != *index)
			at++;
		if (at == network->count)
			continue;
		if (index)
			*index = indices[at];
		json_object_array_add(messages, json_object_new_string_len((char *)*message,
									   (*message)->nlmsg_len));
	}
	return network->count ?
		       guest_tell("netlink", 0, OBJECT(SHARED("messages", messages)), error) :
		       0;
}
