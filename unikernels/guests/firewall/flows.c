// SPDX-License-Identifier: BSD-2-Clause
#include "guests/firewall/flows.h"

#define UNANSWERED_LIFE 30
#define ANSWERED_LIFE 180
/* Longer than TCP's usual two hours to a keep-alive. */
#define CONNECTION_LIFE (3 * 3600)
/* How far from the awaited sequence number a FIN or RST is believed. */
#define BELIEVED_DISTANCE (1U << 24)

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

/* Whoever only guesses at a connection can neither make it seem open nor end it. */
static void follow_tcp(struct flow *flow, enum flow_end sender, const struct packet *packet)
{
	uint32_t distance = packet->tcp.sequence - flow->awaited[sender] + BELIEVED_DISTANCE;
	uint8_t flags = packet->tcp.flags;

	if (flags == TCP_SYN) {
		if (!is_open_connection(flow))
			*flow = (struct flow){ .tuple = flow->tuple };
		return;
	}
	if (flags == (TCP_SYN | TCP_ACK) && sender == ANSWERER && !flow->established) {
		flow->answered = true;
		flow->awaited[ANSWERER] = packet->tcp.sequence + 1;
	} else if ((flags & ~TCP_FIN) == TCP_ACK && sender == OPENER && flow->answered &&
		   packet->tcp.acknowledged - flow->awaited[ANSWERER] <= UINT16_MAX) {
		flow->established = true;
	}
	if (flow->established && distance < 2 * BELIEVED_DISTANCE) {
		flow->reset |= !!(flags & TCP_RST);
		flow->finished[sender] |= !!(flags & TCP_FIN);
	}
	if ((flags & TCP_ACK) && (sender == ANSWERER || flow->established))
		flow->awaited[!sender] = packet->tcp.acknowledged;
}

void flow_note(struct flow *flow, enum flow_end sender, const struct packet *packet, uint32_t now)
{
	if (packet->kind == PACKET_TCP) {
		follow_tcp(flow, sender, packet);
		flow->expiry = now + (is_open_connection(flow) ? CONNECTION_LIFE : UNANSWERED_LIFE);
	} else {
		flow->answered |= sender == ANSWERER;
		flow->expiry = now + (flow->answered ? ANSWERED_LIFE : UNANSWERED_LIFE);
	}
}
