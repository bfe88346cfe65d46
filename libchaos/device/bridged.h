/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * One guest for each MAC address and each stated IP address on a bridge. The holds are named
 * "ADDRESS-BRIDGE", and xendevd makes its rules from them.
 */
#ifndef DEVICE_BRIDGED_H
#define DEVICE_BRIDGED_H

#include "device/device.h"

/* Each is a step of device.h, for one vif. */
int bridged_check_foreign(struct chaos_host *host, const struct config_vif *vif,
			  struct chaos_error *error);
int bridged_probe(const struct devices *all, const struct config_vif *vif,
		  struct chaos_error *error);
int bridged_claim(const struct devices *all, const struct config_vif *vif,
		  struct chaos_error *error);
void bridged_release(const struct devices *all, const struct config_vif *vif);
int bridged_list_claims(const struct devices *all, const struct config_vif *vif);

#endif
