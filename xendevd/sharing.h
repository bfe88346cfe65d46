/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * One writer or many readers. The stock blkback claims nothing, so what its guests
 * use, xl's among them, is found in sysfs.
 */
#ifndef XENDEVD_SHARING_H
#define XENDEVD_SHARING_H

#include <stdbool.h>
#include <sys/stat.h>

#include "chaos.h"

/* These fail with CHAOS_ERROR_EXISTS if a present use rules this one out. */
int sharing_check_device(const char *path, bool writable, struct chaos_error *error);
int sharing_check_file(const char *path, bool writable, struct chaos_error *error);
/*
 * Whether the stock back end with this name still has the block device or, if that one was among
 * readers, any other does.
 */
bool sharing_has_stock_user(dev_t device, const char *backend, bool is_shared);

/* Whether two block devices are the same, or one is a partition of the other. */
bool sharing_overlap(dev_t one, dev_t other);
/* "MAJOR:MINOR", or 0. */
dev_t sharing_parse_device(const char *text, int base);
/* Whether a "physical-device" is this block device, overlaps it, or is a loop on this file. */
bool sharing_is_served_by(const struct stat *disk, const char *physical_device);

#endif
