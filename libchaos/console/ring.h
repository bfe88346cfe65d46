/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Moving a guest's console output from its ring into its log.
 *
 * chaosd does this as output arrives. Any other process may too, under a lock,
 * so that a log is whole when it is read or the guest is destroyed, with or
 * without chaosd.
 */
#ifndef CONSOLE_RING_H
#define CONSOLE_RING_H

#include "host.h"
#include "state/record.h"

struct xencons_interface;

/* While it is mapped, a destroyed domain stays a zombie. NULL on failure. */
struct xencons_interface *ring_map(struct chaos_host *host, const struct record_facts *guest);
void ring_unmap(struct chaos_host *host, struct xencons_interface *ring);

bool ring_is_half_full(const struct xencons_interface *ring);

/* Unless `wait` is set, return false at once if another process is draining it. */
bool ring_drain(struct chaos_host *host, const struct record_facts *guest,
		struct xencons_interface *ring, bool wait);

/* Map, drain and unmap. */
void ring_collect(struct chaos_host *host, const struct record_facts *guest);

#endif
