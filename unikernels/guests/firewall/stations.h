/* SPDX-License-Identifier: BSD-2-Clause */
/* The MAC addresses whose frames have passed lately, and from which side. Times are in seconds. */
#ifndef FIREWALL_STATIONS_H
#define FIREWALL_STATIONS_H

#include "guests/firewall/packet.h"

#define MAX_STATIONS 1024 /* on each side */

struct station {
	uint8_t mac[MAC_SIZE];
	uint32_t expiry;
};

/* Zeroed, it is empty. */
struct stations {
	struct station list[SIDES][MAX_STATIONS];
};

/* This may displace the station of that side that has been silent longest. */
void stations_note(struct stations *stations, enum side side, const uint8_t *mac, uint32_t now);

#endif /* FIREWALL_STATIONS_H */
