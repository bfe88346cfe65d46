/* SPDX-License-Identifier: BSD-2-Clause */
/* Where a PVH guest's memory lies. */
#ifndef XEN_LAYOUT_H
#define XEN_LAYOUT_H

#include "xen/domain.h"

/* RAM leaves this hole below 4 GiB for the APIC, ACPI and Xen's special pages. */
#define HOLE_START 0xf0000000ULL
#define HOLE_END (1ULL << 32)

#define SUPERPAGE_ORDER 9
#define SUPERPAGE_PAGES (1U << SUPERPAGE_ORDER)

struct frame_range {
	uint64_t first;
	uint64_t end;
};

/* A flavour shell has the first two. Loading a kernel adds the rest. */
enum layout_part {
	LAYOUT_LOW_RAM,
	LAYOUT_HIGH_RAM,
	LAYOUT_ACPI,
	LAYOUT_SPECIAL,
	LAYOUT_PARTS,
};

struct frame_range layout_range(const struct flavour *flavour, enum layout_part part);
/* The size of the last two. */
uint64_t layout_pages_beside_ram(void);
/* What a guest that was baked has beside those parts. */
struct frame_range layout_identity(void);

/* Give a new domain its RAM, from `only_node` unless that is -1. Returns -1 with errno. */
int layout_populate(struct chaos_host *host, const struct flavour *flavour, uint32_t domid,
		    int only_node);
/* Fill a new domain's RAM with zeros. */
int layout_wipe(struct chaos_host *host, const struct flavour *flavour, uint32_t domid,
		struct chaos_error *error);

/* frames.c: a set of frames, laid out as Xen's log of dirty pages. */
struct frames {
	uint64_t *words;
	uint64_t limit; /* a multiple of 64 */
};

/* No guest of this flavour can be saved with memory at or past this frame. */
uint64_t frames_limit(const struct flavour *flavour);

/* An empty set. Free its words with free(). Returns -1 with errno. */
int frames_init(struct frames *frames, uint64_t limit);
void frames_add_range(struct frames *frames, struct frame_range range);
void frames_remove_range(struct frames *frames, struct frame_range range);
bool frames_has_range(const struct frames *frames, struct frame_range range);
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
