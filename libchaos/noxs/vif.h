/* SPDX-License-Identifier: BSD-2-Clause */
/* A guest's network interfaces: their back ends, and having xendevd plug them in. */
#ifndef NOXS_VIF_H
#define NOXS_VIF_H

#include "config/config.h"
#include "host.h"

/* Refuse a vif whose bridge is missing or whose name is taken. */
int vif_check(const struct config_vif *vif, struct chaos_error *error);

/* Give the vif a random address unless it has one. */
int vif_choose_mac(struct config_vif *vif, struct chaos_error *error);

/* Make the back end and plug it in. */
int vif_create(struct chaos_host *host, uint32_t domid, uint32_t index,
	       const struct config_vif *vif, struct chaos_error *error);
/* Make a back end that was added with only a bridge into this vif, before the guest runs. */
int vif_adapt(struct chaos_host *host, uint32_t domid, uint32_t index, const struct config_vif *vif,
	      struct chaos_error *error);

#endif
