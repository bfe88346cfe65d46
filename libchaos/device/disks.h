/* SPDX-License-Identifier: BSD-2-Clause */
/* Keeping two hosts' caches of a shared disk from hiding a write. */
#ifndef DEVICE_DISKS_H
#define DEVICE_DISKS_H

#include "guest/files.h"

/* On the source: write out what this host has cached of the writable disks. */
int disks_flush(const struct chaos_config *config, struct chaos_error *error);
/* On the destination: forget what was read while the source could still write. */
void disks_forget(const struct guest_files *files);

#endif
