/* SPDX-License-Identifier: BSD-2-Clause */
/* Steering a service's frames on its bridge: to a tap of ours, or to its vif. Any thread may. */
#ifndef WAKE_BRIDGE_H
#define WAKE_BRIDGE_H

#include "../catalog.h"

/* Those that return an int give -1 after a message. */

/* Make the tap a port of its bridge. It goes when its descriptor is closed. */
int bridge_add_tap(struct tap *tap);
/* If its bridge has been made again, join that. Returns whether it did. */
bool bridge_regain_tap(const struct tap *tap);

/* To the tap, whatever the guest sends meanwhile. */
int bridge_divert(const struct listing *entry);
/* To the vif with this index, as if the bridge had learnt that. It fails if the vif has gone. */
bool bridge_restore(const struct listing *entry, unsigned int vif);
/* Undo a diversion, so that the bridge learns where the guest is. */
void bridge_forget(const struct listing *entry);

#endif
