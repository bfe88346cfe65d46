/* SPDX-License-Identifier: BSD-2-Clause */
/* The RAM that the image and the toolstack's data leave free. */
#ifndef PVH_MEMORY_H
#define PVH_MEMORY_H

#include "core/base.h"

/* Whole pages, which are not zeroed and never freed. Running out is fatal. */
void *memory_take(size_t size);

/* The most that memory_take() can still give. */
size_t memory_left(void);

/* All the RAM in the memory map, in bytes. */
uint64_t memory_total(void);

#endif /* PVH_MEMORY_H */
