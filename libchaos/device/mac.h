/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * One guest for each MAC address on a bridge. A symbolic link in FOLDER_MACS, named after both,
 * has the token of the record that claimed it. The record has the last word, so a link that a
 * kill has left behind keeps nobody out.
 */
#ifndef DEVICE_MAC_H
#define DEVICE_MAC_H

#include "base/host.h"
#include "state/record.h"

/* The vif must be in the record's config already. */
int mac_claim(struct chaos_host *host, const struct record_facts *guest,
	      const struct config_vif *vif, struct chaos_error *error);
void mac_release(struct chaos_host *host, const struct record_facts *guest,
		 const struct config_vif *vif);

#endif
