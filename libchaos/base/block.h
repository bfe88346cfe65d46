/* SPDX-License-Identifier: BSD-2-Clause */
/* Block devices, by their numbers. */
#ifndef BASE_BLOCK_H
#define BASE_BLOCK_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

/* "MAJOR:MINOR", or 0. */
dev_t block_parse_number(const char *text, int base);
/* The kernel's name for it, as in /sys/class/block. These two return -1 with errno. */
int block_name(dev_t device, char name[NAME_MAX + 1]);
int block_open(dev_t device, int flags);
bool block_is_being_written(dev_t device);
/* Whether two are the same, or one is a partition of the other. */
bool block_overlap(dev_t one, dev_t other);
/* Whether it is this block device, overlaps it, or is a loop on this file. */
bool block_serves(dev_t device, const struct stat *disk);

/*
 * A guest's disk with a limit is served through a device of the device mapper. Its name has the
 * domain's id, the disk's id, the number of the device that it stands for, and a UUID.
 */
#define LIMIT_PREFIX "chaos-limit-"
#define LIMIT_DOMAIN_FORMAT LIMIT_PREFIX "%u-"
#define LIMIT_USER_FORMAT LIMIT_DOMAIN_FORMAT "%u-"
#define LIMIT_NAME_FORMAT LIMIT_USER_FORMAT "%u:%u-%s"

/* Whether it is of the device mapper, with a name that starts so. */
bool block_is_mapped_as(dev_t device, const char *start);
/* The device that a limit stands for. Any other stands for itself. */
dev_t block_past_limit(dev_t device);
/* The kernel removes limits a moment after their back ends. Wait for those whose names start so. */
void block_await_limits(const char *start);

#endif
