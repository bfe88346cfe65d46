/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The stock blkback does not claim its block device, so Dom0 could mount it under the guest.
 * Only one thread at a time may call these.
 */
#ifndef XENDEVD_CLAIM_H
#define XENDEVD_CLAIM_H

#include <stdbool.h>
#include <sys/types.h>

#include "chaos.h"

/* For the stock back end with this name. It fails with CHAOS_ERROR_EXISTS if another has one. */
int claim_take(const char *path, const char *backend, bool writable, struct chaos_error *error);
/* Drop the claims whose guests have gone. Returns -1 if one may be left. */
int claim_sweep(void);
/* The same, and have the readers of this device make way for another, who then claims for all. */
void claim_make_way(dev_t device, bool writable);

#endif
