// SPDX-License-Identifier: BSD-2-Clause
/* How many queues a guest's vifs and disks get, and the grants that those take. */
#include <sys/param.h>

#include "device/plug.h"

/* Linux keeps 4 MiB for each queue of a disk, and 1 MiB for each of a vif. */
#define MIB_PER_QUEUE 256
/* What Linux's front ends use at most, unless they are told otherwise. */
#define VIF_QUEUES_MAX 8
#define DISK_QUEUES_MAX 4
/* Two rings of 256 slots, and a ring of 32 requests with 32 pages and an index page each. */
#define VIF_QUEUE_GRANTS (2 * (1 + 256))
#define DISK_QUEUE_GRANTS (1 + 32 * (1 + 32))
#define GRANTS_PER_FRAME 512

uint8_t queues_limit(uint32_t memory_mib, uint32_t vcpus)
{
	uint32_t affordable = MAX(memory_mib / MIB_PER_QUEUE, 1);

	return affordable < vcpus ? affordable : 0;
}

bool queues_set_limit(struct device_keys *keys, uint8_t limit)
{
	return !limit || device_set_number(&keys->hidden, DEVICE_MAX_QUEUES, limit);
}

/* Xen allocates frames only as the guest uses them. Each grant of a disk takes one of its pages. */
uint32_t queues_grant_frames(const struct flavour *flavour)
{
	uint64_t queues = queues_limit(flavour->maxmem_mib, flavour->vcpus) ?: flavour->vcpus;
	uint64_t vifs = MIN(queues, VIF_QUEUES_MAX) * CONFIG_VIFS_MAX * VIF_QUEUE_GRANTS;
	uint64_t disks = MIN(queues, DISK_QUEUES_MAX) * CONFIG_DISKS_MAX * DISK_QUEUE_GRANTS;

	return (vifs + MIN(disks, flavour->maxmem_mib * PAGES_PER_MIB)) / GRANTS_PER_FRAME + 2;
}
