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

int generation_read(const struct config_disk *disk, uint64_t *generation,
		    struct chaos_error *error);
int generation_write(const struct config_disk *disk, uint64_t generation,
		     struct chaos_error *error);
/* Read it, or start a series if there is none. */
int generation_begin(const struct config_disk *disk, uint64_t *generation,
		     struct chaos_error *error);
/* Whether `now` is a later one of the same series. */
bool generation_is_past(uint64_t generation, uint64_t now);

/* Before a guest can write to the disk, which is open with O_PATH. */
int generation_advance(const struct config_disk *disk, int pin, struct chaos_error *error);

#endif
