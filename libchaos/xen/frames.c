// SPDX-License-Identifier: BSD-2-Clause
/* Sets of a PVH guest's frames. */
#include "xen/layout.h"

#include <sys/param.h>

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

/* The bits of the range's first word, or 0 past the limit. The range moves on to the next. */
static uint64_t take_word(const struct frames *frames, struct frame_range *range, uint64_t *at)
{
	uint64_t end = MIN(range->end, frames->limit), first = range->first;

	if (first >= end)
		return 0;
	*at = first / 64;
	range->first = MIN(end, (*at + 1) * 64);
	return UINT64_MAX >> (64 - (range->first - first)) << (first % 64);
}

void frames_add_range(struct frames *frames, struct frame_range range)
{
	for (uint64_t at, bits; (bits = take_word(frames, &range, &at));)
		frames->words[at] |= bits;
}

void frames_remove_range(struct frames *frames, struct frame_range range)
{
	for (uint64_t at, bits; (bits = take_word(frames, &range, &at));)
		if (frames->words[at] & bits)
			frames->words[at] &= ~bits;
}

bool frames_has_range(const struct frames *frames, struct frame_range range)
{
	for (uint64_t at, bits; (bits = take_word(frames, &range, &at));)
		if (~frames->words[at] & bits)
			return false;
	return range.first >= range.end;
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
