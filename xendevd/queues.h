/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * xendevd's threads. Each store has one for each queue, so neither xenstored, Open vSwitch nor a
 * disk holds up a plug that does not need it. One more removes what devices leave behind.
 */
#ifndef XENDEVD_QUEUES_H
#define XENDEVD_QUEUES_H

#include "chaos.h"

int queues_start(struct chaos_error *error);
/* Have a device looked at. Those of other buses and types are ignored. */
void queue_device(const char *bus, const char *sysname);
/* Have the vifs that belong on a new bridge put back. With "", those of any bridge. */
void queue_rejoins(const char *bridge);
/* Have the switch ports, NDP proxies and claims of devices that have gone removed. */
void queue_sweep(void);
/* All three, for every device. */
void queue_everything(void);
/* Start no more plugs, and give those under way a moment to end. */
void queues_stop(void);

#endif
