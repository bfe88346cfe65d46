/* SPDX-License-Identifier: BSD-2-Clause */
/* Sets of a PVH guest's frames. */
#ifndef XEN_FRAMES_H
#define XEN_FRAMES_H

#include <stdbool.h>

#include "xen/layout.h"

/* The layout of Xen's log of dirty pages. */
struct frames {
	uint64_t *words;
	uint64_t limit; /* a multiple of 64 */
};

/* No guest of this flavour can be saved with memory at or past this frame. */
uint64_t frames_limit(const struct flavour *flavour);

/* An empty set. Free its words with free(). Returns -1 with errno. */
int frames_init(struct frames *frames, uint64_t limit);
void frames_add_range(struct frames *frames, struct frame_range range);
/* The first frame of the set from `from` on, or the limit. */
uint64_t frames_next(const struct frames *frames, uint64_t from);
uint64_t frames_count(const struct frames *frames);

static inline bool frames_has(const struct frames *frames, uint64_t frame)
{
	return frame < frames->limit && (frames->words[frame / 64] >> (frame % 64) & 1);
}

static inline void frames_set(struct frames *frames, uint64_t frame, bool in_set)
{
	/* Tested first, so that the pages of a sparse set stay untouched. */
	if (frame < frames->limit && frames_has(frames, frame) != in_set)
		frames->words[frame / 64] ^= 1ULL << (frame % 64);
}

#endif
