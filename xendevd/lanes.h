/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The threads that answer devices: one for each store and lane. So neither
 * xenstored, Open vSwitch nor a disk holds up a plug that does not need it.
 */
#ifndef XENDEVD_LANES_H
#define XENDEVD_LANES_H

#include "chaos.h"

int lanes_start(struct chaos_error *error);
/* Have a device looked at. Those of other buses and types are ignored. */
void lanes_offer(const char *bus, const char *sysname);
void lanes_offer_all(void);
/* Have the vifs that belong on a new bridge put back. */
void lanes_offer_bridge(const char *bridge);
/* Start no more plugs, and give those under way a moment to end. */
void lanes_stop(void);

#endif
