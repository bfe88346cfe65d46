// SPDX-License-Identifier: BSD-2-Clause
#include "guests/firewall/filter.h"

void filter_init(struct filter *filter, const uint64_t secret[2])
{
	memset(filter->storage, 0, sizeof(filter->storage));
	for (enum side side = 0; side < SIDES; side++) {
		filter->flows[side] = (struct flows){ filter->storage[side].flows,
						      FILTER_FLOWS / FLOW_WAYS,
						      { secret[0], secret[1] } };
		filter->datagrams[side] = (struct flows){ filter->storage[side].datagrams,
							  FILTER_DATAGRAMS / FLOW_WAYS,
							  { secret[0], secret[1] } };
	}
}

static struct tuple reversed(const struct tuple *tuple)
{
	return (struct tuple){ tuple->destination, tuple->source, tuple->destination_port,
			       tuple->source_port, tuple->protocol };
}

static struct tuple datagram_of(const struct packet *packet)
{
	return (struct tuple){ packet->tuple.source, packet->tuple.destination, packet->datagram_id,
			       0, packet->tuple.protocol };
}

/* The flow that such a packet from that side belongs to, if that end of it sends it. */
static struct flow *find(struct filter *filter, enum side side, enum flow_end sender,
			 const struct tuple *tuple, uint32_t now)
{
	struct tuple opening = sender == OPENER ? *tuple : reversed(tuple);

	return flows_find(&filter->flows[sender == OPENER ? side : other_side(side)], &opening,
			  now);
}

static bool continues(struct filter *filter, enum side side, enum flow_end sender,
		      const struct packet *packet, uint32_t now)
{
	struct flow *flow = find(filter, side, sender, &packet->tuple, now);

	if (flow)
		flow_note(flow, sender, packet, now);
	return flow;
}

static enum verdict ask_rules(struct filter *filter, enum side side, const struct packet *packet)
{
	struct rule *rule = rules_match(&filter->rules, side, packet);

	rule->matches++;
	return rule->allow ? PASS : DROP_DENIED;
}

static enum verdict judge_opening(struct filter *filter, enum side side,
				  const struct packet *packet, uint32_t now)
{
	if (continues(filter, side, OPENER, packet, now))
		return PASS;
	if (ask_rules(filter, side, packet) != PASS)
		return DROP_DENIED;
	return flows_add(&filter->flows[side], &packet->tuple, now) ? PASS : DROP_TABLE_FULL;
}

/* Both ends may have opened a flow with the same ports, and then both flows follow it. */
static enum verdict judge_tcp(struct filter *filter, enum side side, const struct packet *packet,
			      uint32_t now)
{
	bool from_opener;

	if (packet->tcp.flags == TCP_SYN)
		return judge_opening(filter, side, packet, now);
	from_opener = continues(filter, side, OPENER, packet, now);
	return continues(filter, side, ANSWERER, packet, now) || from_opener ? PASS : DROP_NO_FLOW;
}

static enum verdict judge_packet(struct filter *filter, enum side side, const struct packet *packet,
				 uint32_t now)
{
	struct tuple datagram;

	switch (packet->kind) {
	case PACKET_ARP:
		return PASS;
	case PACKET_TCP:
		return judge_tcp(filter, side, packet, now);
	case PACKET_DATAGRAM:
		if (continues(filter, side, ANSWERER, packet, now))
			return PASS;
		return judge_opening(filter, side, packet, now);
	case PACKET_PING:
		return judge_opening(filter, side, packet, now);
	case PACKET_PING_ANSWER:
		return continues(filter, side, ANSWERER, packet, now) ? PASS : DROP_NO_FLOW;
	case PACKET_ICMP_ERROR:
		if (find(filter, other_side(side), OPENER, &packet->quoted, now) ||
		    find(filter, other_side(side), ANSWERER, &packet->quoted, now))
			return PASS;
		return ask_rules(filter, side, packet);
	case PACKET_OTHER_ICMP:
		return ask_rules(filter, side, packet);
	case PACKET_LATER_FRAGMENT:
		datagram = datagram_of(packet);
		return flows_find(&filter->datagrams[side], &datagram, now) ? PASS : DROP_FRAGMENT;
	case PACKET_OPTIONS:
		return DROP_OPTIONS;
	case PACKET_FOREIGN:
		return DROP_FOREIGN;
	default:
		return DROP_MALFORMED;
	}
}

enum verdict filter_judge(struct filter *filter, enum side side, const uint8_t *frame, size_t *size,
			  uint32_t now)
{
	struct packet packet;
	enum verdict verdict;

	packet_parse(&packet, frame, *size);
	verdict = judge_packet(filter, side, &packet, now);
	if (verdict != PASS)
		return verdict;
	if (packet.first_fragment) {
		struct tuple datagram = datagram_of(&packet);

		flows_add(&filter->datagrams[side], &datagram, now);
	}
	*size = packet.size;
	return PASS;
}
