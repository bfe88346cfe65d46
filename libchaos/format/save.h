/* SPDX-License-Identifier: BSD-2-Clause */
/* A saved guest, byte by byte. docs/internals/formats.md is the specification. */
#ifndef FORMAT_SAVE_H
#define FORMAT_SAVE_H

#include "base/system.h"

#define SAVE_MAGIC "chaossav"
#define SAVE_VERSION 1
#define SAVE_RECORD_MAX (4U << 20)
#define SAVE_PAGE_SIZE 4096
#define SAVE_RUN_PAGES 256
#define SAVE_SECTOR_SIZE 512
#define SAVE_EXTENT_MAX MIB

struct save_header {
	char magic[8];
	uint32_t version;
	uint32_t zero;
};

struct save_record {
	uint32_t type;
	uint32_t length; /* of what follows */
	uint64_t checksum;
};

enum save_type {
	SAVE_END = 1,
	SAVE_GUEST, /* struct save_guest, then the config's text */
	SAVE_CPU_POLICY, /* struct save_policy, then Xen's CPUID leaves and MSRs */
	SAVE_PAGES, /* struct save_run, then each page of the kind SAVE_PAGE_DATA */
	SAVE_STATE, /* struct save_state, then Xen's HVM context */
	SAVE_LIBXC, /* the next bytes of a PV guest's libxenguest stream */
	SAVE_LAYER = 8, /* struct save_layer. It and the next two may come between any of those */
	SAVE_BASE_DATA, /* struct save_extent, then bytes of that disk's base */
	SAVE_LAYER_DATA, /* the same for what was written above the base */
	/* 0x100 to 0x1ff are for a migration's handshake, and 0x200 to 0x2ff for format/baked.h. */
};

/* A reader passes over a record with this bit if it does not know the type. */
#define SAVE_OPTIONAL (1U << 31)
#define SAVE_DISKS (SAVE_OPTIONAL | 7) /* a struct save_disk for each writable disk */

#define SAVE_SPEAKS_NOXS (1U << 0)
#define SAVE_FROM_PEER (1U << 1) /* its config came by migration, and is trusted no more now */

struct save_guest {
	uint32_t store; /* enum chaos_store */
	uint32_t flags;
};

struct save_policy {
	uint32_t leaves;
	uint32_t msrs;
};

enum save_page_kind {
	SAVE_PAGE_ABSENT,
	SAVE_PAGE_ZERO,
	SAVE_PAGE_DATA,
	SAVE_PAGE_FREE, /* only in a baked image: memory whose content does not matter */
};

struct save_run {
	uint64_t first; /* a guest frame */
	uint32_t count;
	uint32_t zero;
	uint8_t kinds[SAVE_RUN_PAGES];
};

struct save_state {
	uint64_t elapsed_ns;
	uint32_t tsc_mode;
	uint32_t tsc_khz;
	uint32_t incarnation;
	uint32_t zero;
	uint64_t params[5]; /* as in xen/pvh_state.c */
};

enum save_digest {
	SAVE_DIGEST_NONE,
	SAVE_DIGEST_WHOLE,
	SAVE_DIGEST_SAMPLES, /* no longer written */
	SAVE_DIGEST_OUTLINE,
};

struct save_disk {
	uint32_t vdev;
	uint32_t covers; /* enum save_digest */
	uint64_t size;
	uint64_t digest; /* as in format/disk_digest.c */
	uint64_t modified_ns; /* of a file, or 0 */
	uint64_t generation; /* as in state/generation.h */
};

#define SAVE_LAYER_BAKED (1U << 0) /* its base is its image's file, which has this digest */
#define SAVE_LAYER_WRITTEN (1U << 1) /* it may have SAVE_LAYER_DATA */

/* A disk whose content is in the stream. */
struct save_layer {
	uint32_t vdev;
	uint32_t flags;
	uint64_t size;
	uint64_t digest;
};

struct save_extent {
	uint64_t offset;
	uint32_t vdev;
	uint32_t zero;
};

_Static_assert(sizeof(struct save_header) == 16 && sizeof(struct save_record) == 16 &&
		       sizeof(struct save_run) == 272 && sizeof(struct save_state) == 64 &&
		       sizeof(struct save_disk) == 40 && sizeof(struct save_layer) == 24 &&
		       sizeof(struct save_extent) == 16,
	       "the save format");

/* disk_digest.c: digests of a disk's content. */
#define DIGEST_WHOLE_MAX (64 * MIB)
#define DIGEST_TOO_LARGE 1
#define DIGEST_STOPPED 2

struct digest_watcher {
	int (*should_stop)(void *context);
	void *context;
};

/* These return -1 with errno. */

/* Of all of it. It gives up with DIGEST_TOO_LARGE past DIGEST_WHOLE_MAX bytes that are not zeros.
 */
int digest_whole(int fd, uint64_t size, uint64_t *digest);
/* Of its start, where superblocks are, and of pieces from all over it. */
int digest_samples(int fd, uint64_t size, uint64_t *digest);
/* Of those, and of all but the bodies that format/volumes.h finds. It may give DIGEST_STOPPED. */
int digest_outline(int fd, uint64_t size, const struct digest_watcher *watcher, uint64_t *digest);

#endif
