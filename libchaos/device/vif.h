/* SPDX-License-Identifier: BSD-2-Clause */
/* A guest's network interfaces: their back ends, and having xendevd plug them in. */
#ifndef DEVICE_VIF_H
#define DEVICE_VIF_H

#include "store/store.h"

struct noxs_ioc_device vif_of(uint32_t domid, const struct config_vif *vif);

/* Refuse a vif whose bridge or route is missing, or whose name is taken. */
int vif_check(const struct config_vif *vif, struct chaos_error *error);

/* Give the vif a random address unless it has one. */
int vif_choose_mac(struct config_vif *vif, struct chaos_error *error);

/* Make the back end and plug it in. */
int vif_create(struct chaos_host *host, const struct record_facts *guest,
	       const struct config_vif *vif, struct chaos_error *error);
/* Make a shell's back end, with nothing of this vif but its port on a Linux bridge, if any. */
int vif_create_blank(struct chaos_host *host, const struct record_facts *shell, uint32_t devid,
		     const struct config_vif *vif, struct chaos_error *error);
/* Make a blank back end into this vif, before the guest runs. */
int vif_adapt(struct chaos_host *host, const struct record_facts *guest,
	      const struct config_vif *vif, bool was_isolated, struct chaos_error *error);

#endif
