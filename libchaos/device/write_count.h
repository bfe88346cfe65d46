/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernel counts the sectors that anyone on this host writes to a block device, or discards. */
#ifndef DEVICE_WRITE_COUNT_H
#define DEVICE_WRITE_COUNT_H

#include "state/generation.h"

/* This flushes the device first. */
struct write_count write_count_of(int fd);
/* Whether it is known to have been written to since then. */
bool write_count_has_grown(int fd, struct write_count then);

#endif
