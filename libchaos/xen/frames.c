// SPDX-License-Identifier: BSD-2-Clause
/* Sets of a PVH guest's frames. */
#include "xen/layout.h"

/* The first 4 GiB, and as much again for memory that the guest has plugged in above its own. */
#define SPARE_MIB 8192

uint64_t frames_limit(const struct flavour *flavour)
{
	return (2ULL * flavour->maxmem_mib + SPARE_MIB) * PAGES_PER_MIB;
}

int frames_init(struct frames *frames, uint64_t limit)
{
	frames->limit = (limit + 63) / 64 * 64;
	frames->words = calloc(frames->limit / 64, sizeof(*frames->words));
	return frames->words ? 0 : -1;
}

void frames_add_range(struct frames *frames, struct frame_range range)
{
	for (uint64_t frame = range.first; frame < range.end; frame++)
		frames_set(frames, frame, true);
}

uint64_t frames_next(const struct frames *frames, uint64_t from)
{
	for (uint64_t at = from / 64; at < frames->limit / 64; at++) {
		uint64_t word = frames->words[at];

		if (at == from / 64)
			word &= ~0ULL << (from % 64);
		if (word)
			return at * 64 + __builtin_ctzll(word);
	}
	return frames->limit;
}

uint64_t frames_count(const struct frames *frames)
{
	uint64_t count = 0;

	for (uint64_t at = 0; at < frames->limit / 64; at++)
		if (frames->words[at])
			count += __builtin_popcountll(frames->words[at]);
	return count;
}
