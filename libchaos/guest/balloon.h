/* SPDX-License-Identifier: BSD-2-Clause */
/* Taking memory from a Dom0 that has it only because nobody gave it a size. */
#ifndef GUEST_BALLOON_H
#define GUEST_BALLOON_H

#include "base/host.h"

/* How many pages Dom0 can safely give up now. 0 if the operator has sized it. */
uint64_t balloon_spare_pages(struct chaos_host *host);

/* Shrink Dom0 until Xen has `pages` free, or Dom0 has no more to spare. */
int balloon_until_free(struct chaos_host *host, uint64_t pages, struct chaos_error *error);

#endif
