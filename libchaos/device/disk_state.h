/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * How a saved guest left its writable disks. Its memory holds their file systems' caches, so on
 * disks that have moved on it would corrupt them.
 */
#ifndef DEVICE_DISK_STATE_H
#define DEVICE_DISK_STATE_H

#include "device/attached_disks.h"
#include "format/stream.h"

/* Zero it to start. */
struct disk_states {
	uint32_t count;
	struct save_disk disks[CONFIG_DISKS_MAX];
};

/* Write SAVE_DISKS for a guest that is suspended. From now on it counts as having run on. */
int disk_states_write(struct disk_states *states, const struct attached_disks *attached,
		      struct stream *stream, struct chaos_error *error);
/* Unless this says that it was destroyed instead. */
int disk_states_confirm(const struct disk_states *states, const struct attached_disks *attached,
			struct chaos_error *error);

/* For a stream's `observe`. */
void disk_states_take(void *states, const struct stream *stream);
/* Unless forced, refuse a disk that is not as the guest left it. */
int disk_states_check(const struct disk_states *states, const struct chaos_config *config,
		      const struct files *files, struct stream *stream, bool is_forced,
		      struct chaos_error *error);

#endif
