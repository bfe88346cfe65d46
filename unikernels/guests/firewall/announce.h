/* SPDX-License-Identifier: BSD-2-Clause */
/* Teaching each bridge which stations lie beyond the firewall, after its ports have changed. */
#ifndef FIREWALL_ANNOUNCE_H
#define FIREWALL_ANNOUNCE_H

#include "guests/firewall/stations.h"
#include "net/netfront.h"

/* Send a broadcast in that station's name, which no host answers. */
void announce_station(struct netfront *vif, const uint8_t *mac);
/* The same, of a kind that a firewall passes on. */
void announce_through_firewalls(struct netfront *vif, const uint8_t *mac);

/* Do so for each station that has not expired, on the other side's vif. */
void announce_stations(struct netfront vifs[SIDES], const struct stations *stations, uint32_t now);

#endif /* FIREWALL_ANNOUNCE_H */
