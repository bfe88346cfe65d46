/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The address of a vif on a managed network. Once chosen it is the vif's `ip`, with the subnets'
 * prefix lengths, and is held in FOLDER_ADDRESSES. A shell has one ahead of time, in its
 * `prepared`, so that xendevd has nothing left to do when a guest takes it.
 */
#ifndef DEVICE_ADDRESS_H
#define DEVICE_ADDRESS_H

#include "device/device.h"
#include "device/hold.h"
#include "state/network.h"

/* Steps of a vif. Each does nothing for one on no managed network, unless its shell's was. */
int address_check(const struct device *device, const struct config_vif *vif,
		  struct chaos_error *error);
int address_probe(const struct device *device, const struct config_vif *vif,
		  struct chaos_error *error);
int address_choose(const struct device *device, struct config_vif *vif, struct chaos_error *error);
int address_claim(const struct device *device, const struct config_vif *vif,
		  struct chaos_error *error);
/* Whether the shell's back end already is what this vif needs, as far as its address goes. */
bool address_is_prepared(const struct device *device, const struct config_vif *vif);
void address_commit(const struct device *device, const struct config_vif *vif);
void address_keep(const struct config_vif *vif);
void address_release(const struct devices *all, const struct config_vif *vif);
void address_discard(const struct devices *all, const struct prepared *prepared);

/* The number in the network's subnets of the vif's own `ip`, if a guest can have that. */
int address_find_given(const struct network *network, const struct config_vif *vif,
		       uint32_t *number, struct chaos_error *error);
int address_refuse_full(const struct network *network, struct chaos_error *error);

/* The hold on an address, as it is named in FOLDER_ADDRESSES. */
struct hold address_hold(const char *name);

#endif
