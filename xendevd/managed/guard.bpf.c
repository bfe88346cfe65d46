// SPDX-License-Identifier: BSD-2-Clause
/*
 * What holds when nftables has been flushed: a packet from or through a managed vif passes only
 * with the mark that the rules give it, and Dom0 routes nothing that it did not route before.
 */
#include <linux/types.h>

#include <bpf/bpf_helpers.h>

#include "marks.h"

#define NF_DROP 0
#define NF_ACCEPT 1
#define NFPROTO_IPV4 2

/* The members that are read. libbpf finds where the running kernel has them. */
#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct ipv4_devconf {
	int data[1]; /* the first is `forwarding` */
};
struct in_device {
	struct ipv4_devconf cnf;
};
struct net_device {
	int ifindex, group;
	struct in_device *ip_ptr;
};
struct ipv6_devconf {
	int forwarding;
};
struct netns_ipv6 {
	struct ipv6_devconf *devconf_all;
};
struct net {
	struct netns_ipv6 ipv6;
};
struct sk_buff {
	struct net_device *dev;
	__u32 mark;
};
struct nf_hook_state {
	__u8 pf;
	struct net_device *in, *out;
	struct net *net;
};
struct bpf_nf_ctx {
	const struct nf_hook_state *state;
	struct sk_buff *skb;
};
#pragma clang attribute pop

/* The kernel shows its structures only to a program whose licence goes with its own. */
char licence[] SEC("license") = "Dual BSD/GPL";

static int is_managed(const struct net_device *link)
{
	return link && link->group == MANAGED_GROUP;
}

static int forwarding(const struct nf_hook_state *state)
{
	if (state->pf == NFPROTO_IPV4)
		return state->in->ip_ptr->cnf.data[0];
	return state->net->ipv6.devconf_all->forwarding;
}

int guard(const struct bpf_nf_ctx *context);

SEC("netfilter") int guard(const struct bpf_nf_ctx *context)
{
	const struct nf_hook_state *state = context->state;

	if (is_managed(state->in) || is_managed(state->out))
		return context->skb->mark & MANAGED_MARK ? NF_ACCEPT : NF_DROP;
	/* br_netfilter shows this hook bridged frames too, and those are on their way out. */
	if (!state->out || context->skb->dev->ifindex != state->in->ifindex)
		return NF_ACCEPT;
	return forwarding(state) == FORWARDING_FOR_GUESTS ? NF_DROP : NF_ACCEPT;
}
