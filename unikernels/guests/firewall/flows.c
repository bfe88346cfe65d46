// SPDX-License-Identifier: BSD-2-Clause
#include "guests/firewall/flows.h"

#define UNANSWERED_LIFE 30
#define ANSWERED_LIFE 180
/* Longer than TCP's usual two hours to a keep-alive. */
#define CONNECTION_LIFE (3 * 3600)
/* How far from the awaited one a sequence number is believed. */
#define BELIEVED_DISTANCE (1U << 16)

static uint64_t fold(uint64_t a, uint64_t b)
{
	unsigned __int128 product = (unsigned __int128)a * b;

	return product >> 64 ^ product;
}

static struct flow *bucket_of(struct flows *flows, const struct tuple *tuple)
{
	uint64_t addresses = (uint64_t)tuple->source << 32 | tuple->destination;
	uint64_t rest = (uint64_t)tuple->protocol << 32 | (uint64_t)tuple->source_port << 16 |
			tuple->destination_port;
	uint64_t hash = fold(addresses ^ flows->secret[0], rest ^ flows->secret[1]);

	return flows->buckets[fold(hash, 0x9e3779b97f4a7c15) % flows->bucket_count];
}

static bool is_same(const struct tuple *a, const struct tuple *b)
{
	return a->source_port == b->source_port && a->destination_port == b->destination_port &&
	       a->source == b->source && a->destination == b->destination &&
	       a->protocol == b->protocol;
}

static bool is_open_connection(const struct flow *flow)
{
	return flow->established && !flow->reset &&
	       !(flow->finished[OPENER] && flow->finished[ANSWERER]);
}

struct flow *flows_find(struct flows *flows, const struct tuple *tuple, uint32_t now)
{
	struct flow *bucket = bucket_of(flows, tuple);

	for (struct flow *flow = bucket; flow < bucket + FLOW_WAYS; flow++)
		if (flow->expiry > now && is_same(&flow->tuple, tuple))
			return flow;
	return NULL;
}

struct flow *flows_add(struct flows *flows, const struct tuple *tuple, uint32_t now)
{
	struct flow *bucket = bucket_of(flows, tuple), *place = NULL;

	for (struct flow *flow = bucket; flow < bucket + FLOW_WAYS; flow++)
		if ((flow->expiry <= now || !is_open_connection(flow)) &&
		    (!place || flow->expiry < place->expiry))
			place = flow;
	if (place)
		*place = (struct flow){ .tuple = *tuple, .expiry = now + UNANSWERED_LIFE };
	return place;
}

size_t flows_count(const struct flows *flows, uint32_t now)
{
	size_t count = 0;

	for (uint32_t bucket = 0; bucket < flows->bucket_count; bucket++)
		for (int way = 0; way < FLOW_WAYS; way++)
			count += flows->buckets[bucket][way].expiry > now;
	return count;
}

static bool is_near(uint32_t number, uint32_t awaited)
{
	return number - awaited + BELIEVED_DISTANCE < 2 * BELIEVED_DISTANCE;
}

/* Only an opener that has seen the answer can complete it. */
static void follow_handshake(struct flow *flow, enum flow_end sender, const struct packet *packet)
{
	uint8_t flags = packet->tcp.flags;

	if (flags == (TCP_SYN | TCP_ACK) && sender == ANSWERER) {
		flow->answered = true;
		flow->awaited[ANSWERER] = packet->tcp.sequence + 1;
		flow->awaited[OPENER] = packet->tcp.acknowledged;
	} else if ((flags & ~TCP_FIN) == TCP_ACK && sender == OPENER && flow->answered &&
		   packet->tcp.acknowledged - flow->awaited[ANSWERER] <= UINT16_MAX) {
		flow->established = true;
	}
}

/*
 * Returns whether the segment is believed. A large window may put one of its numbers far off, so
 * either will do. If both ends seem wrong, it is the firewall that has lost track.
 */
static bool follow_connection(struct flow *flow, enum flow_end sender, const struct packet *packet)
{
	bool in_sequence = is_near(packet->tcp.sequence, flow->awaited[sender]);

	if (packet->tcp.flags & TCP_RST) {
		flow->reset |= in_sequence;
		return in_sequence;
	}
	flow->doubted[sender] = !in_sequence && !flow->doubted[!sender] &&
				!is_near(packet->tcp.acknowledged, flow->awaited[!sender]);
	if (flow->doubted[sender])
		return false;
	/* An end that has truly reset the connection answers this with another reset. */
	flow->reset = false;
	flow->finished[sender] |= !!(packet->tcp.flags & TCP_FIN);
	flow->awaited[!sender] = packet->tcp.acknowledged;
	return true;
}

/* Returns whether the segment keeps the flow alive. */
static bool follow_tcp(struct flow *flow, enum flow_end sender, const struct packet *packet)
{
	if (packet->tcp.flags == TCP_SYN) {
		if (is_open_connection(flow))
			return false;
		*flow = (struct flow){ .tuple = flow->tuple };
	}
	if (!flow->established)
		follow_handshake(flow, sender, packet);
	return !flow->established || follow_connection(flow, sender, packet);
}

void flow_note(struct flow *flow, enum flow_end sender, const struct packet *packet, uint32_t now)
{
	if (packet->kind != PACKET_TCP) {
		flow->answered |= sender == ANSWERER;
		flow->expiry = now + (flow->answered ? ANSWERED_LIFE : UNANSWERED_LIFE);
	} else if (follow_tcp(flow, sender, packet)) {
		flow->expiry = now + (is_open_connection(flow) ? CONNECTION_LIFE : UNANSWERED_LIFE);
	}
}
