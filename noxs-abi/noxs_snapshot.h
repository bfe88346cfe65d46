/* SPDX-License-Identifier: MIT */
/*
 * The boundary between Xen and a toolstack that has PVH domains share memory. These are further
 * operations of the noxs hypercall, for the control domain only. A Xen without them gives
 * -EOPNOTSUPP. docs/internals/snapshots.md is the specification.
 */
#ifndef NOXS_SNAPSHOT_H
#define NOXS_SNAPSHOT_H

#ifdef __XEN__
#include <xen/types.h>
#else
#include <stdint.h>
#endif

/* Each takes a struct noxs_op_snapshot. */
#define NOXS_OP_RESERVE 16 /* hold the domain to `pages` of its own, and set those aside */
#define NOXS_OP_SEAL 17 /* make its memory a snapshot, which `other` holds too */
#define NOXS_OP_SHARE 18 /* map the snapshot that `other` holds into an empty domain */
#define NOXS_OP_COPY 19 /* fill an empty domain from that snapshot */
#define NOXS_OP_UNSHARE 20 /* make all its memory its own again, and end the reserve */
#define NOXS_OP_STATUS 21 /* fill in `flags`, and in `pages` the reserve */
#define NOXS_OP_PEEK 22 /* copy `pages` frames from `next` on to `buffer`, and unshare none */

#define NOXS_SNAPSHOT_RESERVED (1U << 0)
#define NOXS_SNAPSHOT_EXHAUSTED (1U << 1) /* it was stopped for writing past its reserve */
#define NOXS_SNAPSHOT_IN_USE (1U << 2) /* another domain holds some of its snapshot */
/* For SEAL, SHARE, COPY and UNSHARE: return 1 after a moment's work, to be called again. */
#define NOXS_SNAPSHOT_IN_STEPS (1U << 3)

/* Xen keeps its progress here. Pass zero in each field that an operation does not name. */
struct noxs_op_snapshot {
	uint16_t domid;
	uint16_t other; /* for NOXS_OP_SEAL it may be `domid` again */
	uint32_t flags;
	uint64_t next;
	uint64_t pages;
	uint64_t buffer;
};

_Static_assert(sizeof(struct noxs_op_snapshot) == 32, "noxs ABI");

#endif /* NOXS_SNAPSHOT_H */
