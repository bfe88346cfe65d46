/* SPDX-License-Identifier: BSD-2-Clause */
/* What the firewall reads from a frame. Numbers are in the host's byte order. */
#ifndef FIREWALL_PACKET_H
#define FIREWALL_PACKET_H

#include "core/base.h"

#define MAC_SIZE 6
#define ETHERNET_SIZE 14

#define PROTOCOL_ICMP 1
#define PROTOCOL_TCP 6
#define PROTOCOL_UDP 17

#define TCP_FIN 0x01
#define TCP_SYN 0x02
#define TCP_RST 0x04
#define TCP_ACK 0x10

/* Where a frame comes from. These are also the vifs' ids. */
enum side {
	OUTSIDE,
	INSIDE,
	SIDES,
};

/* A ping's identifier stands in for both ports. Other protocols have ports of 0. */
struct tuple {
	uint32_t source, destination;
	uint16_t source_port, destination_port;
	uint8_t protocol;
};

enum packet_kind {
	PACKET_MALFORMED,
	PACKET_FOREIGN, /* neither ARP nor IPv4 */
	PACKET_OPTIONS, /* IPv4 with options */
	PACKET_ARP,
	PACKET_LATER_FRAGMENT,
	PACKET_TCP,
	PACKET_PING,
	PACKET_PING_ANSWER,
	PACKET_ICMP_ERROR,
	PACKET_OTHER_ICMP,
	PACKET_DATAGRAM, /* UDP, or any other protocol */
};

struct packet {
	enum packet_kind kind;
	size_t size; /* of the frame, without whatever trails the packet */
	struct tuple tuple;
	uint16_t datagram_id;
	bool first_fragment;
	struct {
		uint8_t flags;
		uint32_t sequence, acknowledged;
	} tcp;
	struct tuple quoted; /* by an ICMP error */
};

void packet_parse(struct packet *packet, const uint8_t *frame, size_t size);

static inline enum side other_side(enum side side)
{
	return side == OUTSIDE ? INSIDE : OUTSIDE;
}

#endif /* FIREWALL_PACKET_H */
