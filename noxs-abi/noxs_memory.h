/* SPDX-License-Identifier: MIT */
/*
 * Work on a large domain's memory, in steps that each return to the toolstack. These are further
 * operations of the noxs hypercall, for the control domain only. A Xen without them gives
 * -EOPNOTSUPP. docs/internals/noxs.md is the specification.
 */
#ifndef NOXS_MEMORY_H
#define NOXS_MEMORY_H

#ifdef __XEN__
#include <xen/types.h>
#else
#include <stdint.h>
#endif

/* Each takes a struct noxs_op_destroy, and returns 0 once the domain is dead, or what is left. */
#define NOXS_OP_DESTROY 32 /* take a step in destroying it */
#define NOXS_OP_RELEASE 33 /* the same, but only if it is dying already */

/* Each takes a struct noxs_op_frames. */
#define NOXS_OP_SURVEY 34 /* say which frames are ABSENT, and call the others DATA */
#define NOXS_OP_FETCH 35 /* the same, but call a page of zeros ZERO, and copy the DATA out */
#define NOXS_OP_FILL 36 /* clear the ZERO frames and copy the DATA in, before it first runs */

#define NOXS_LEFT_PAGES 1 /* it is dying, and holds nothing but its own pages */
#define NOXS_LEFT_MORE 2

#define NOXS_DESTROY_PAGES_MAX 4096
#define NOXS_FRAMES_MAX 256

#define NOXS_FRAME_ABSENT 0
#define NOXS_FRAME_ZERO 1
#define NOXS_FRAME_DATA 2

struct noxs_op_destroy {
	uint16_t domid;
	uint16_t zero;
	uint32_t pages; /* the most of its own to free in this step, from 1 on */
};

struct noxs_op_frames {
	uint16_t domid;
	uint16_t zero;
	uint32_t count;
	uint64_t first;
	uint64_t buffer; /* a page for each DATA frame, with no gaps */
	uint8_t kinds[NOXS_FRAMES_MAX]; /* NOXS_FRAME_*, for each frame from `first` on */
};

_Static_assert(sizeof(struct noxs_op_destroy) == 8, "noxs ABI");
_Static_assert(sizeof(struct noxs_op_frames) == 280, "noxs ABI");

#endif /* NOXS_MEMORY_H */
