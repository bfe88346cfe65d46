// SPDX-License-Identifier: BSD-2-Clause
/* The part of <stdlib.h> that libraries call. */
#include "core/heap.h"
#include "core/power.h"

void *malloc(size_t size)
{
	return heap_take(size);
}

void free(void *block)
{
	if (block)
		heap_give_back(block);
}

void *calloc(size_t count, size_t size)
{
	void *block = __builtin_mul_overflow(count, size, &size) ? NULL : heap_take(size);

	return block ? memset(block, 0, size) : NULL;
}

void *realloc(void *block, size_t size)
{
	size_t capacity;
	void *moved;

	if (!block)
		return heap_take(size);
	capacity = heap_capacity(block);
	if (size <= capacity && size >= capacity / 2)
		return block;
	moved = heap_take(size);
	if (!moved)
		return size <= capacity ? block : NULL;
	memcpy(moved, block, size < capacity ? size : capacity);
	heap_give_back(block);
	return moved;
}

void abort(void)
{
	panic("abort() was called from %lx", (uintptr_t)__builtin_return_address(0));
}
