// SPDX-License-Identifier: BSD-2-Clause
/*
 * The start of the static command's heap. Linux puts a program's break far from its code, where it
 * needs three more page tables, and those are slow to make and to free in a PV Dom0. The linker
 * sends glibc's two uses of the break here. Once this is used up, malloc() maps what it needs.
 */
#include <stddef.h>
#include <stdint.h>

#define ALIGNMENT 64
#define FAILED ((void *)-1)

void *heap_move_break(intptr_t size) __asm__("__wrap___sbrk");
void *heap_take_early(size_t size) __asm__("__wrap__dl_early_allocate");

static _Alignas(ALIGNMENT) char heap[256 * 1024];
static size_t used;

/* It never shrinks, as calloc() takes new memory for zeros. */
__attribute__((no_stack_protector)) void *heap_move_break(intptr_t size)
{
	if (size < 0 || (size_t)size > sizeof(heap) - used)
		return FAILED;
	used += size;
	return heap + used - size;
}

/* For the first thread's own storage, which the stack protector needs. */
__attribute__((no_stack_protector)) void *heap_take_early(size_t size)
{
	void *start = heap_move_break((intptr_t)((size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT));

	return start == FAILED ? NULL : start;
}
