// SPDX-License-Identifier: BSD-2-Clause
#include "guests/firewall/announce.h"

#define TYPE_ARP 0x0806
#define TYPE_REVERSE_ARP 0x8035
#define REQUEST 1
#define REVERSE_REQUEST 3

/* The request of RFC 826 and of RFC 903, padded to Ethernet's least size. */
struct arp {
	uint8_t destination[MAC_SIZE], source[MAC_SIZE];
	uint8_t type[2], kinds_and_operation[8];
	uint8_t sender[MAC_SIZE], sender_address[4];
	uint8_t target[MAC_SIZE], target_address[4];
	uint8_t padding[18];
};

static void broadcast(struct netfront *vif, const uint8_t *mac, uint16_t type, uint8_t operation)
{
	struct arp *frame = netfront_await_tx_buffer(vif);

	if (!frame)
		return;
	*frame = (struct arp){
		.type = { type >> 8, type & 0xff },
		.kinds_and_operation = { 0, 1, 8, 0, MAC_SIZE, 4, 0, operation },
	};
	memset(frame->destination, 0xff, MAC_SIZE);
	memcpy(frame->source, mac, MAC_SIZE);
	memcpy(frame->sender, mac, MAC_SIZE);
	memcpy(frame->target, mac, MAC_SIZE);
	netfront_send(vif, frame, sizeof(*frame));
}

void announce_station(struct netfront *vif, const uint8_t *mac)
{
	broadcast(vif, mac, TYPE_REVERSE_ARP, REVERSE_REQUEST);
}

void announce_through_firewalls(struct netfront *vif, const uint8_t *mac)
{
	broadcast(vif, mac, TYPE_ARP, REQUEST);
}

void announce_stations(struct netfront vifs[SIDES], const struct stations *stations, uint32_t now)
{
	for (enum side side = 0; side < SIDES; side++)
		for (size_t i = 0; i < MAX_STATIONS; i++)
			if (stations->list[side][i].expiry > now)
				announce_station(&vifs[other_side(side)],
						 stations->list[side][i].mac);
}
