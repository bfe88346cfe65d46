/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A block device has no time of its last write. So from its first save on, a file in
 * STATE_FOLDER counts the guests that have run on it. It goes by the device's path, as the number
 * may be another after a reboot.
 *
 * A generation has a random series in its high half and the count in its low half. 0 is none.
 */
#ifndef STATE_GENERATION_H
#define STATE_GENERATION_H

#include "config/config.h"

/* How much this host's kernel has written to a block device. See device/write_count.h. */
struct write_count {
	uint64_t device; /* another after a reboot, or once it is made again. 0 if unknown */
	uint64_t sectors;
};

int generation_read(const struct config_disk *disk, uint64_t *generation,
		    struct chaos_error *error);
int generation_write(const struct config_disk *disk, uint64_t generation,
		     struct chaos_error *error);
/* Write it with the count at which its guest left the device. */
int generation_seal(const struct config_disk *disk, uint64_t generation, struct write_count count,
		    struct chaos_error *error);
/* The count is zeros unless the device is still as that generation was sealed. */
int generation_read_seal(const struct config_disk *disk, uint64_t generation,
			 struct write_count *count, struct chaos_error *error);
/* Read it, or start a series if there is none. */
int generation_begin(const struct config_disk *disk, uint64_t *generation,
		     struct chaos_error *error);
/* Whether `now` is a later one of the same series. */
bool generation_is_past(uint64_t generation, uint64_t now);

/* Before a guest can write to the disk, which is open with O_PATH. */
int generation_advance(const struct config_disk *disk, int pin, struct chaos_error *error);

#endif
