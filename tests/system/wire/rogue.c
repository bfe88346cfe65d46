// SPDX-License-Identifier: BSD-2-Clause
#include "rogue.h"

#include <net/if_arp.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

#define ARP_SENDER 28
#define ALL_HEADERS 58

static unsigned int below(struct rogue *rogue, size_t limit)
{
	return rand_r(&rogue->seed) % limit;
}

static bool one_in(struct rogue *rogue, unsigned int count)
{
	return !below(rogue, count);
}

static uint16_t awkward_size(struct rogue *rogue)
{
	static const uint16_t sizes[] = { 0, 0, 1, 2, 10, 100, 536, 1460, 4000, 65535, 65535 };

	return sizes[below(rogue, sizeof(sizes) / sizeof(sizes[0]))];
}

static void damage(struct rogue *rogue, uint8_t *bytes, size_t size)
{
	for (unsigned int count = 1 + below(rogue, 3); size && count; count--) {
		uint8_t *byte = &bytes[below(rogue, size)];

		*byte = one_in(rogue, 2) ? *byte ^ 1U << below(rogue, 8) : below(rogue, 256);
	}
}

static void open_flow(struct rogue *rogue, struct flow *flow, struct frame *frame)
{
	/* Few ports, so that old connections are met again. */
	struct segment syn = { .own_port = 1024 + below(rogue, 1024), .guest_port = rogue->port };

	syn.seq = one_in(rogue, 4) ? -below(rogue, 100) : 2 * below(rogue, RAND_MAX);
	syn.flags = TH_SYN;
	syn.window = awkward_size(rogue);
	syn.option = OPTION_MSS(awkward_size(rogue));
	*flow = (struct flow){ .port = syn.own_port, .seq = syn.seq + 1 };
	frame_tcp(frame, rogue->route, &syn);
}

static void use_flow(struct rogue *rogue, struct flow *flow, struct frame *frame)
{
	struct segment segment = { flow->port, rogue->port, flow->seq, flow->ack, .flags = TH_ACK };
	uint8_t data[FRAME_MAX_DATA];

	segment.window = awkward_size(rogue);
	segment.data = data;
	if (one_in(rogue, 2)) {
		segment.size = rogue->request_size - flow->sent;
		if (one_in(rogue, 3))
			segment.size = 1 + below(rogue, segment.size);
		memcpy(data, rogue->request + flow->sent, segment.size);
		if (one_in(rogue, 8))
			damage(rogue, data, segment.size);
	}
	if (one_in(rogue, 8))
		segment.option = one_in(rogue, 2) ? OPTION_MSS(awkward_size(rogue)) :
						    below(rogue, 10) << 24 | below(rogue, 1 << 20);
	if (one_in(rogue, 4))
		segment.ack += 100 - below(rogue, 3000);
	if (one_in(rogue, 12))
		segment.flags = one_in(rogue, 2) ? TH_FIN | TH_ACK : below(rogue, 256);
	if (one_in(rogue, 5)) {
		segment.seq +=
			one_in(rogue, 8) ? 64000 + below(rogue, 400) : below(rogue, 200) - 50;
	} else {
		flow->seq += segment.size;
		flow->sent = (flow->sent + segment.size) % rogue->request_size;
	}
	if (one_in(rogue, 40))
		flow->port = 0;
	frame_tcp(frame, rogue->route, &segment);
}

static void make_datagram(struct rogue *rogue, struct frame *frame)
{
	size_t size = one_in(rogue, 4) ? below(rogue, rogue->request_size) : rogue->request_size;
	uint16_t head[] = { htons(1024), htons(rogue->port + one_in(rogue, 8)), htons(8 + size),
			    0 };
	uint8_t data[FRAME_MAX_DATA];

	memcpy(data, rogue->request, size);
	damage(rogue, data, size);
	frame_ip(frame, rogue->route, IPPROTO_UDP, head, sizeof(head), data, size);
}

static void make_icmp(struct rogue *rogue, struct frame *frame)
{
	static const uint8_t zeroes[FRAME_MAX_DATA];
	uint8_t head[8] = { one_in(rogue, 2) ? 8 : below(rogue, 20) };

	frame_ip(frame, rogue->route, IPPROTO_ICMP, head, sizeof(head), zeroes,
		 below(rogue, sizeof(zeroes)));
}

void rogue_next(struct rogue *rogue, struct frame *frame)
{
	struct flow *flow = &rogue->flows[below(rogue, ROGUE_FLOWS)], unanswered;
	unsigned int kind = below(rogue, 16);

	if (kind == 0)
		frame_arp(frame, rogue->route, ARPOP_REPLY);
	else if (kind == 1)
		make_icmp(rogue, frame);
	else if (kind <= 3)
		make_datagram(rogue, frame);
	else if (kind == 4 || (flow->port && !flow->open && !one_in(rogue, 8)))
		open_flow(rogue, &unanswered, frame);
	else if (flow->port && flow->open)
		use_flow(rogue, flow, frame);
	else
		open_flow(rogue, flow, frame);

	if (kind && !one_in(rogue, 5))
		return;
	if (one_in(rogue, 4))
		frame->size = ETH_HLEN + below(rogue, frame->size - ETH_HLEN);
	/* It claims no other host's address, so the guest can still be reached afterwards. */
	damage(rogue, frame->bytes, kind ? ALL_HEADERS : ARP_SENDER - ETH_ALEN);
	if (!one_in(rogue, 4))
		frame_seal(frame);
}

void rogue_hear(struct rogue *rogue, const struct segment *segment)
{
	for (struct flow *flow = rogue->flows; flow < rogue->flows + ROGUE_FLOWS; flow++) {
		if (flow->port != segment->own_port)
			continue;
		if (segment->flags & TH_RST)
			flow->port = 0;
		if ((segment->flags & TH_SYN) && !flow->open) {
			flow->open = true;
			rogue->handshakes++;
		}
		flow->ack = segment->seq + segment->size + !!(segment->flags & (TH_SYN | TH_FIN));
		if (one_in(rogue, 4))
			flow->seq = segment->ack;
	}
}
