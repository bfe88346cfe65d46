// SPDX-License-Identifier: BSD-2-Clause
/* What the bridge, Dom0 and the neighbours have learnt of an address before it had its owner. */
#include <netinet/if_ether.h>
#include <netpacket/packet.h>

#include "../routing.h"
#include "bridge.h"
#include "netlink.h"

/* An entry of the bridge's table, or of Dom0's. */
struct entry {
	bool is_learnt;
	int index;
	uint8_t mac[ETH_ALEN];
};

/* It stays open, as closing it would wait for an RCU grace period. */
static int announcer = -1;

int undo_start(struct chaos_error *error)
{
	announcer = socket(AF_PACKET, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	return announcer < 0 ? error_errno(error, "cannot open a socket for ARP") : 0;
}

static void take_entry(struct nlmsghdr *reply, void *context)
{
	const struct ndmsg *header = nlmsg_data(reply);
	const void *mac = netlink_value(reply, sizeof(*header), NDA_LLADDR, ETH_ALEN);
	struct entry *entry = context;

	entry->is_learnt = mac && !(header->ndm_state & (NUD_PERMANENT | NUD_NOARP));
	entry->index = header->ndm_ifindex;
	if (mac)
		memcpy(entry->mac, mac, ETH_ALEN);
}

/* An entry that leads to the uplink is right while the guest is still on its way here. */
static void correct_bridge(const struct owner *owner, int bridge)
{
	const struct netlink_attribute mac = { NDA_LLADDR, owner->address.bytes, ETH_ALEN };
	struct ndmsg header = { .ndm_family = AF_BRIDGE };
	struct entry entry = { 0 };
	char name[IFNAMSIZ];

	netlink_call(RTM_GETNEIGH, 0, &header,
		     .attributes = NETLINK_LIST(mac, NETLINK_U32(NDA_MASTER, bridge)),
		     .on_reply = take_entry, .context = &entry);
	if (!entry.is_learnt || entry.index == owner->port || !if_indextoname(entry.index, name) ||
	    !link_is_vif(name))
		return;
	header.ndm_ifindex = entry.index;
	header.ndm_flags = NTF_MASTER;
	netlink_call(RTM_DELNEIGH, 0, &header, .attributes = NETLINK_LIST(mac));
}

static void correct_dom0(const struct prefix *address, int bridge, const uint8_t mac[ETH_ALEN])
{
	const struct ndmsg header = { .ndm_family = address->family, .ndm_ifindex = bridge };
	struct entry entry = { 0 };

	netlink_call(RTM_GETNEIGH, 0, &header,
		     .attributes = NETLINK_LIST({ NDA_DST, address->bytes, address->bits / 8 }),
		     .on_reply = take_entry, .context = &entry);
	if (entry.is_learnt && memcmp(entry.mac, mac, ETH_ALEN) != 0)
		routing_fix_neighbour(bridge, address, NULL);
}

static void announce(const struct owner *owner, int bridge, const uint8_t mac[ETH_ALEN])
{
	struct ether_arp arp = { .ea_hdr = { htons(ARPHRD_ETHER), htons(ETH_P_IP), ETH_ALEN,
					     sizeof(in_addr_t), htons(ARPOP_REPLY) } };
	struct sockaddr_ll everyone = { AF_PACKET, htons(ETH_P_ARP), bridge,
					.sll_halen = ETH_ALEN };

	memcpy(arp.arp_sha, mac, ETH_ALEN);
	memcpy(arp.arp_tha, mac, ETH_ALEN);
	memcpy(arp.arp_spa, owner->address.bytes, sizeof(in_addr_t));
	memcpy(arp.arp_tpa, owner->address.bytes, sizeof(in_addr_t));
	memset(everyone.sll_addr, 0xff, ETH_ALEN);
	if (sendto(announcer, &arp, sizeof(arp), 0, (struct sockaddr *)&everyone,
		   sizeof(everyone)) < 0)
		service_log("cannot announce %s: %m", owner->source);
}

void undo_forgery(const struct owner *owner, const uint8_t mac[ETH_ALEN])
{
	int bridge = link_index(owner->bridge);

	if (bridge < 0)
		return;
	if (owner->address.family == AF_PACKET)
		correct_bridge(owner, bridge);
	else
		correct_dom0(&owner->address, bridge, mac);
	/* Otherwise the guest's own announcement was the last word, or will be. */
	if (owner->address.family == AF_INET && owner_was_contested(owner))
		announce(owner, bridge, mac);
}
