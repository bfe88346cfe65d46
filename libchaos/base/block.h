/* SPDX-License-Identifier: BSD-2-Clause */
/* Block devices, by their numbers. */
#ifndef BASE_BLOCK_H
#define BASE_BLOCK_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/* "MAJOR:MINOR", or 0. */
dev_t block_parse_number(const char *text, int base);
/* The kernel's name for it, as in /sys/class/block. These two return -1 with errno. */
int block_name(dev_t device, char name[NAME_MAX + 1]);
int block_open(dev_t device, int flags);
bool block_is_being_written(dev_t device);

#endif
