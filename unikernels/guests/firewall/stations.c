// SPDX-License-Identifier: BSD-2-Clause
#include "guests/firewall/stations.h"

#define WAYS 4
/* A bridge has forgotten it by then, and floods. */
#define LIFE 300

void stations_note(struct stations *stations, enum side side, const uint8_t *mac, uint32_t now)
{
	struct station *place, *bucket, *opposite;
	uint32_t hash = 0;
	size_t first;

	for (int i = 0; i < MAC_SIZE; i++)
		hash = hash * 31 + mac[i];
	first = (size_t)(hash % (MAX_STATIONS / WAYS)) * WAYS;
	place = bucket = &stations->list[side][first];
	opposite = &stations->list[other_side(side)][first];

	for (int way = 0; way < WAYS; way++)
		if (opposite[way].expiry && !memcmp(opposite[way].mac, mac, MAC_SIZE))
			opposite[way].expiry = 0;
	for (int way = 0; way < WAYS; way++) {
		if (!memcmp(bucket[way].mac, mac, MAC_SIZE)) {
			place = &bucket[way];
			break;
		}
		if (bucket[way].expiry < place->expiry)
			place = &bucket[way];
	}
	memcpy(place->mac, mac, MAC_SIZE);
	place->expiry = now + LIFE;
}
