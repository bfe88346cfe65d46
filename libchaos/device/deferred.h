/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Disks that an arriving guest gets late. On a network file system the source's lock holds
 * here too, until the guest has left there.
 */
#ifndef DEVICE_DEFERRED_H
#define DEVICE_DEFERRED_H

#include "base/host.h"
#include "state/record.h"

/* As disk_create() for the config's disk at `index`, but note such a disk rather than fail. */
int deferred_disk_create(struct chaos_host *host, struct record_facts *guest,
			 const struct chaos_config *config, uint32_t index, int fd,
			 struct chaos_error *error);
/* Before the guest first runs, plug in those that were noted. The record is locked. */
int deferred_disks_plug(struct chaos_host *host, struct record *record, struct chaos_error *error);

#endif
