/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The heap behind malloc(), calloc(), realloc() and free(). It grows by memory_take(),
 * and leaves enough for one more vif. Blocks are aligned to 16 bytes.
 */
#ifndef CORE_HEAP_H
#define CORE_HEAP_H

#include <stdlib.h>

#include "core/base.h"

/* NULL if there is no room. */
void *heap_take(size_t size);
void heap_give_back(void *block);

/* Bytes that the block's owner may use, and bytes that giving it back would free. */
size_t heap_capacity(const void *block);
size_t heap_cost(const void *block);

/* What is not in use, with what the heap can still grow by. It need not be in one piece. */
size_t heap_free_bytes(void);

#endif /* CORE_HEAP_H */
