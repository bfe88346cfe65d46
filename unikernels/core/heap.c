// SPDX-License-Identifier: BSD-2-Clause
/*
 * Free chunks are merged with their neighbours, and kept in bins by size. No call searches far.
 * Small ones are first kept as they are for the next of their size, as lwIP takes three a segment.
 */
#include "core/heap.h"

#include "core/power.h"
#include "pvh/memory.h"

#define ALIGNMENT 16UL
#define HEADER_SIZE offsetof(struct chunk, next)
#define MIN_CHUNK sizeof(struct chunk)
#define GROWTH (64 * 1024UL)
#define VIF_RESERVE (400 * 1024UL)
/* Four bins for each power of two from MIN_CHUNK on. The last holds all that is larger. */
#define BINS 64
#define MIN_CHUNK_SHIFT 5
#define MAX_SPARE 256

struct chunk {
	uint32_t size_below; /* 0 for the first of a region */
	uint32_t size;
	uint64_t mark;
	/* Only while it is free. */
	struct chunk *next;
	struct chunk **link;
};

#define FREE 0x6565726665657266UL
#define USED 0x6465737564657375UL
#define SPARE 0x6572617073657261UL

static struct chunk *bins[BINS];
static uint64_t filled_bins;
static struct chunk *spares[MAX_SPARE / ALIGNMENT + 1];
static struct chunk *lowest;
static size_t taken, used;

static struct chunk *offset_by(const struct chunk *chunk, ptrdiff_t offset)
{
	return (struct chunk *)((char *)chunk + offset);
}

static struct chunk *chunk_of(const void *block)
{
	struct chunk *chunk = offset_by(block, -(ptrdiff_t)HEADER_SIZE);

	if (chunk->mark != USED)
		panic("the heap is damaged, or the block at %lx is not in use", (uintptr_t)block);
	return chunk;
}

static unsigned int bin_of(size_t size)
{
	unsigned int shift = 63 - __builtin_clzl(size);
	unsigned int bin = 4 * (shift - MIN_CHUNK_SHIFT) + (size >> (shift - 2) & 3);

	return bin < BINS ? bin : BINS - 1;
}

static void set_size(struct chunk *chunk, size_t size)
{
	chunk->size = size;
	offset_by(chunk, size)->size_below = size;
}

static void put_in_bin(struct chunk *chunk)
{
	unsigned int bin = bin_of(chunk->size);

	chunk->mark = FREE;
	chunk->link = &bins[bin];
	chunk->next = bins[bin];
	if (chunk->next)
		chunk->next->link = &chunk->next;
	bins[bin] = chunk;
	filled_bins |= 1UL << bin;
}

static void take_from_bin(struct chunk *chunk)
{
	unsigned int bin = bin_of(chunk->size);

	*chunk->link = chunk->next;
	if (chunk->next)
		chunk->next->link = chunk->link;
	if (!bins[bin])
		filled_bins &= ~(1UL << bin);
}

static void release(struct chunk *chunk)
{
	struct chunk *above = offset_by(chunk, chunk->size);
	struct chunk *below = offset_by(chunk, -(ptrdiff_t)chunk->size_below);
	size_t size = chunk->size;

	chunk->mark = FREE;
	if (above->mark == FREE) {
		take_from_bin(above);
		size += above->size;
	}
	if (below != chunk && below->mark == FREE) {
		take_from_bin(below);
		size += below->size;
		chunk = below;
	}
	set_size(chunk, size);
	put_in_bin(chunk);
}

static size_t room_to_grow(void)
{
	size_t left = memory_left();

	return left > VIF_RESERVE ? left - VIF_RESERVE : 0;
}

/* memory_take() works downwards, so new pages mostly extend the last region. */
static bool grow(size_t wanted)
{
	size_t size = (wanted + HEADER_SIZE + GROWTH - 1) & ~(GROWTH - 1);
	struct chunk *chunk;

	if (size > room_to_grow())
		size = room_to_grow();
	if (!size)
		return false;
	chunk = memory_take(size);
	taken += size;
	if (offset_by(chunk, size) != lowest) {
		size -= HEADER_SIZE;
		offset_by(chunk, size)->mark = USED;
	}
	lowest = chunk;
	chunk->size_below = 0;
	set_size(chunk, size);
	release(chunk);
	return true;
}

static struct chunk *find(size_t size)
{
	unsigned int bin = bin_of(size);
	uint64_t larger = filled_bins >> bin >> 1;
	struct chunk *chunk = bins[bin];

	if (larger && !(chunk && chunk->size >= size))
		return bins[bin + 1 + __builtin_ctzl(larger)];
	while (chunk && chunk->size < size)
		chunk = chunk->next;
	return chunk;
}

/* Returns whether there were any. */
static bool release_spares(void)
{
	bool has_any = false;

	for (size_t i = 0; i < ARRAY_SIZE(spares); i++)
		for (struct chunk *chunk; (chunk = spares[i]); has_any = true) {
			spares[i] = chunk->next;
			release(chunk);
		}
	return has_any;
}

static __attribute__((noinline)) struct chunk *cut(size_t size)
{
	struct chunk *chunk;

	while (!(chunk = find(size)))
		if (!release_spares() && (size > heap_free_bytes() || !grow(size)))
			return NULL;
	take_from_bin(chunk);
	if (chunk->size - size >= MIN_CHUNK) {
		struct chunk *rest = offset_by(chunk, size);

		set_size(rest, chunk->size - size);
		set_size(chunk, size);
		put_in_bin(rest);
	}
	return chunk;
}

void *heap_take(size_t size)
{
	struct chunk *chunk;

	if (size > UINT32_MAX)
		return NULL;
	size = size ? (size + HEADER_SIZE + ALIGNMENT - 1) & ~(ALIGNMENT - 1) : MIN_CHUNK;
	chunk = size <= MAX_SPARE ? spares[size / ALIGNMENT] : NULL;
	if (chunk)
		spares[size / ALIGNMENT] = chunk->next;
	else
		chunk = cut(size);
	if (!chunk)
		return NULL;
	chunk->mark = USED;
	used += chunk->size;
	return offset_by(chunk, HEADER_SIZE);
}

void heap_give_back(void *block)
{
	struct chunk *chunk = chunk_of(block);

	used -= chunk->size;
	if (chunk->size > MAX_SPARE) {
		release(chunk);
		return;
	}
	chunk->mark = SPARE;
	chunk->next = spares[chunk->size / ALIGNMENT];
	spares[chunk->size / ALIGNMENT] = chunk;
}

size_t heap_capacity(const void *block)
{
	return chunk_of(block)->size - HEADER_SIZE;
}

size_t heap_cost(const void *block)
{
	return chunk_of(block)->size;
}

size_t heap_free_bytes(void)
{
	return taken - used + room_to_grow();
}
