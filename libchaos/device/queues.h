/* SPDX-License-Identifier: BSD-2-Clause */
/* How many queues a guest's vifs and disks get, and the grants that those take. */
#ifndef DEVICE_QUEUES_H
#define DEVICE_QUEUES_H

#include <stdbool.h>

#include "state/record.h"
#include "store/keys.h"
#include "xen/domain.h"

/* The most that each device may offer. 0 means no limit: the guest can afford one for each vCPU. */
uint8_t queues_limit(uint32_t memory_mib, uint32_t vcpus);
/* Put a guest's limit, if it has one, among a new device's keys. */
bool queues_set_limit(struct device_keys *keys, const struct record_facts *guest);

/* Enough for all the devices that such a guest could be given, at any size up to its maxmem. */
uint32_t queues_grant_frames(const struct flavour *flavour);

#endif
