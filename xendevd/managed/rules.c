// SPDX-License-Identifier: BSD-2-Clause
/* The rules that all vifs share, and their place beside other programs'. */
#include "managed.h"

#define RULE "add rule inet " NFT_TABLE " "
#define DOCKER_CHAIN "ip filter FORWARD"
#define DOCKER_COMMENT "comment \"chaos\""
#define CONNTRACK "netfilter/nf_conntrack_"
#define FLOWS_FOR_EACH 64

EMBED(common_rules, "xendevd/managed/rules.nft");

static void add_subnet(struct nft_script *script, const struct prefix *subnet, bool is_internal)
{
	const char *ip = subnet->family == AF_INET ? "ip" : "ip6";
	struct prefix gateway = prefix_nth(subnet, NETWORK_GATEWAY);
	struct short_text text = prefix_text(subnet);

	nft_add(script, RULE "within_networks %s saddr %s %s daddr %s goto pass", ip, text.text, ip,
		text.text);
	if (is_internal)
		nft_add(script, RULE "within_networks %s saddr %s goto refuse", ip, text.text);
	nft_add(script, RULE "from_outside %s saddr %s drop", ip, text.text);
	nft_add(script, "add element inet " NFT_TABLE " gateways%s { %s }",
		subnet->family == AF_INET ? "" : "6", prefix_address(&gateway).text);
}

static void add_network(struct nft_script *script, const struct network *network)
{
	struct prefix gateway = prefix_nth(&network->subnet, NETWORK_GATEWAY);

	add_subnet(script, &network->subnet, network->is_internal);
	if (network->subnet6.family)
		add_subnet(script, &network->subnet6, network->is_internal);
	nft_add(script, RULE "from_loopback ip daddr %s snat ip to %s",
		prefix_text(&network->subnet).text, prefix_address(&gateway).text);
}

int rules_load(const struct vector *networks, const struct vector *uplinks,
	       struct chaos_error *error)
{
	struct nft_script script = { 0 };

	nft_add(&script, "define GROUP = %d; define MARK = %d; define PRIORITY = %d", MANAGED_GROUP,
		MANAGED_MARK, GUARD_PRIORITY - 1);
	nft_add(&script, "define DNS = %d; define DHCP = %d", NETD_DNS_PORT, NETD_DHCP_PORT);
	nft_add(&script, "%s", common_rules);
	for (size_t i = 0; i < networks->count; i++)
		add_network(&script, (const struct network *)networks->items + i);
	for (size_t i = 0; i < uplinks->count; i++) {
		const char *name = (const char *)uplinks->items + i * IFNAMSIZ;

		/* nft has no way to write these. */
		if (!strpbrk(name, "\"\\*"))
			nft_add(&script, "add element inet " NFT_TABLE " uplinks { \"%s\" }", name);
	}
	return nft_run(&script, error);
}

/*
 * At the chain's end, it overrides only the policy, and none of the operator's rules. iptables can
 * read it.
 */
void rules_get_past_docker(void)
{
	cleanup_free char *chain = nft_list("list chain " DOCKER_CHAIN);
	struct nft_script script = { 0 };
	struct chaos_error error;

	if (!chain || !strstr(chain, "jump DOCKER") || strstr(chain, DOCKER_COMMENT))
		return;
	nft_add(&script,
		"add rule " DOCKER_CHAIN " meta mark & %d == %d counter accept " DOCKER_COMMENT,
		MANAGED_MARK, MANAGED_MARK);
	if (nft_run(&script, &error))
		service_log("cannot let guests past Docker's rules: %s", error.message);
}

/* It doubles, as the kernel sorts all flows anew each time. */
void rules_make_room(size_t members)
{
	static size_t room;

	if (members <= room)
		return;
	room = 2 * members;
	raise_sysctl(CONNTRACK "max", room * FLOWS_FOR_EACH);
	raise_sysctl(CONNTRACK "buckets", room * FLOWS_FOR_EACH / 4);
}
