/* SPDX-License-Identifier: BSD-2-Clause */
/* Stands in for Xen's part in a PVH guest's memory, and keeps a digest of each page. */
#ifndef FUZZ_MEMORY_H
#define FUZZ_MEMORY_H

#include "xen/layout.h"
#include "records.h"

#define MEMORY_MAX_MIB 32

/* A stock one has no pages_fill(), so pages are mapped. */
void memory_choose_xen(bool is_stock);
/* Start a domain that has the first `parts` of its layout, full of what the last owner left. */
void memory_reset(const struct flavour *flavour, int parts);
/*
 * Check that the domain has just what the records of pages say, from the one that was read last
 * on. The frame `in_use`, unless it is 0, must not have been written.
 */
void memory_check(struct records *records, uint64_t in_use);

#endif
