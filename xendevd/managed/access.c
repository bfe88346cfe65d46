// SPDX-License-Identifier: BSD-2-Clause
/* A vif's own part of rules.nft: what it may send as, where it may connect, and its ports. */
#include <search.h>

#include "managed.h"

#define TABLE "inet " NFT_TABLE
#define LIMIT_CHAIN TABLE " allow_%d"

/* For IPv4 it ends after four bytes of the address. */
struct sender {
	int32_t index;
	uint8_t mac[8];
	uint8_t address[16];
};

#define SENDER_SIZE (offsetof(struct sender, address) + sizeof(struct in_addr))

static int change_senders(const struct member *member,
			  int (*change)(const struct nft_element *elements, size_t count))
{
	struct sender sender = { .index = member->index }, sender6;
	const struct nft_element elements[] = {
		{ NFPROTO_INET, "senders", &sender, SENDER_SIZE },
		{ NFPROTO_ARP, "senders", &sender, SENDER_SIZE },
		{ NFPROTO_INET, "senders6", &sender6, sizeof(sender6) },
	};

	memcpy(sender.mac, member->mac, sizeof(member->mac));
	sender6 = sender;
	memcpy(sender.address, member->address.bytes, sizeof(sender.address));
	memcpy(sender6.address, member->address6.bytes, sizeof(sender6.address));
	return change(elements, COUNT_OF(elements) - !member->address6.family);
}

bool next_port(const char **words, struct published_port *port)
{
	int length = strcspn(*words, " ");
	bool found = length && port_parse(port, formatted("%.*s", length, *words));

	*words += length + strspn(*words + length, " ");
	return found;
}

struct short_text port_key(const char *kind, const struct service_address *port)
{
	int protocol = port->is_udp ? IPPROTO_UDP : IPPROTO_TCP;

	if (is_on_all_addresses(port))
		return short_text(TABLE " %sopen_ports { %d . %u", kind, protocol, port->port);
	return short_text(TABLE " %sports { %s . %d . %u", kind,
			  prefix_address(&port->address).text, protocol, port->port);
}

/*
 * The vif that was last given each port, or a limit for each address. An interface may go only
 * after its successor has come, and must not take that one's elements along.
 */
static void *holders;

struct holder {
	struct short_text key;
	int index;
};

static int by_key(const void *a, const void *b)
{
	return strcmp(((const struct holder *)a)->key.text, ((const struct holder *)b)->key.text);
}

/* These two return whether the element is this member's to remove. */
typedef bool holder_change(struct short_text key, const struct member *member);

static bool give_up(struct short_text key, const struct member *member)
{
	struct holder **found = tfind(&(struct holder){ .key = key }, &holders, by_key);
	struct holder *holder = found ? *found : NULL;

	if (holder && holder->index != member->index)
		return false;
	tdelete(&(struct holder){ .key = key }, &holders, by_key);
	free(holder);
	return true;
}

static bool take(struct short_text key, const struct member *member)
{
	struct holder *holder = allocate(sizeof(*holder), NULL), **found;

	if (!holder)
		return true;
	holder->key = key;
	found = tsearch(holder, &holders, by_key);
	if (found)
		(*found)->index = member->index;
	if (!found || *found != holder)
		free(holder);
	return true;
}

static void remove_own(struct nft_script *script, const struct member *member,
		       holder_change *change)
{
	struct published_port port;

	for (const char *words = member->ports; next_port(&words, &port);)
		if (change(port_key("", &port.host), member))
			nft_add(script, "destroy element %s }", port_key("", &port.host).text);
	if (!member->allow[0])
		return;
	if (change(prefix_address(&member->address), member)) {
		nft_add(script, "destroy element " TABLE " limits { %s }",
			prefix_address(&member->address).text);
		if (member->address6.family)
			nft_add(script, "destroy element " TABLE " limits6 { %s }",
				prefix_address(&member->address6).text);
	}
	nft_add(script, "add chain " LIMIT_CHAIN, member->index);
	nft_add(script, "flush chain " LIMIT_CHAIN, member->index);
}

static void add_limit(struct nft_script *script, const struct member *member)
{
	struct service_address to;

	for (const char *words = member->allow; allow_next(&words, &to);)
		nft_add(script, "add rule " LIMIT_CHAIN " %s daddr %s %s return", member->index,
			to.address.family == AF_INET ? "ip" : "ip6", prefix_text(&to.address).text,
			to.port ? formatted("%s dport %u", protocol_of(&to), to.port) : "");
	nft_add(script, "add rule " LIMIT_CHAIN " goto refuse", member->index);
	nft_add(script, "add element " TABLE " limits { %s : jump allow_%d }",
		prefix_address(&member->address).text, member->index);
	if (member->address6.family)
		nft_add(script, "add element " TABLE " limits6 { %s : jump allow_%d }",
			prefix_address(&member->address6).text, member->index);
}

/* A client that never stops sending would stay with whoever had the port before. */
int forget_udp_flows(const char *ports, struct chaos_error *error)
{
	struct published_port port;

	for (const char *words = ports; next_port(&words, &port);)
		if (port.host.is_udp && nft_forget_flows(&port.host))
			return error_errno(error, "cannot forget the flows to port %s",
					   port_text(&port.host).text);
	return 0;
}

/* A packet that is held for a reserved address needs its flow, for the reply. */
static int forget_own_flows(const struct member *member, struct chaos_error *error)
{
	return member->is_reserved ? 0 : forget_udp_flows(member->ports, error);
}

/* It can send nothing until its limit is in place. */
int access_grant(const struct member *member, struct chaos_error *error)
{
	struct nft_script script = { 0 };
	struct published_port port;

	if (member->ports[0]) {
		sockets_close(member->index);
		sockets_hold(member->index, member->ports);
	}
	remove_own(&script, member, take);
	for (const char *words = member->ports; next_port(&words, &port);)
		nft_add(&script, "add element %s : %s . %u }", port_key("", &port.host).text,
			prefix_address(&member->address).text, port.guest_port);
	if (member->allow[0])
		add_limit(&script, member);
	if (nft_run(&script, error) || forget_own_flows(member, error))
		return -1;
	if (change_senders(member, nft_add_elements))
		return error_errno(error, "cannot add it to the firewall");
	return 0;
}

int access_revoke(const struct member *member, struct chaos_error *error)
{
	struct nft_script script = { 0 };

	if (member->ports[0])
		sockets_close(member->index);
	/* Without the table there is nothing to remove. */
	if (change_senders(member, nft_remove_elements))
		return errno == ENOENT ? 0 :
					 error_errno(error, "cannot remove it from the firewall");
	remove_own(&script, member, give_up);
	if (member->allow[0])
		nft_add(&script, "delete chain " LIMIT_CHAIN, member->index);
	return nft_run(&script, error) ?: forget_own_flows(member, error);
}
