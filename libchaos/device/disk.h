/* SPDX-License-Identifier: BSD-2-Clause */
/* A guest's disks. */
#ifndef DEVICE_DISK_H
#define DEVICE_DISK_H

#include "base/host.h"
#include "noxs_ioctl.h"
#include "state/record.h"

struct noxs_ioc_device disk_address(uint32_t domid, const struct config_disk *disk);

/* `fd` is the disk's target, opened with O_PATH. */
int disk_check(const struct config_disk *disk, int fd, struct chaos_error *error);
int disk_create(struct chaos_host *host, const struct record_facts *guest,
		const struct config_disk *disk, int fd, struct chaos_error *error);
/* The same, but the guest writes to a layer above the target, which goes with the device. */
int disk_create_layered(struct chaos_host *host, const struct record_facts *guest,
			const struct config_disk *disk, int fd, struct chaos_error *error);
/* The same for a target that is a layer, as it was at this snapshot (device/thin.h). */
int disk_create_forked(struct chaos_host *host, const struct record_facts *guest,
		       const struct config_disk *disk, int fd, int snapshot,
		       struct chaos_error *error);

/* Once their back ends have gone: wait until their limits have let go of the disks too. */
void disks_await_limits(const struct record_facts *guest);
void disk_await_limit(uint32_t domid, const struct config_disk *disk);

/* deferred.c. As disk_create() for the config's disk at `index`, but note such a disk rather than
 * fail. */
int deferred_disk_create(struct chaos_host *host, struct record_facts *guest,
			 const struct chaos_config *config, uint32_t index, int fd,
			 struct chaos_error *error);
/* Before the guest first runs, plug in those that were noted. The record is locked. */
int deferred_disks_plug(struct chaos_host *host, struct record *record, struct chaos_error *error);

/* disk_probe.c. Only xendevd can tell for sure. The disk is open with O_PATH. */
bool disk_seems_busy(int pin, bool writable);

#endif
