/* SPDX-License-Identifier: MIT */
/*
 * The boundary between a toolstack and a guest that it bakes or forks: the pages in which each copy
 * learns who it is. They serve with either store. docs/internals/noxs.md is the specification.
 */
#ifndef NOXS_IDENTITY_H
#define NOXS_IDENTITY_H

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdint.h>
#endif

/* A PVH guest has the pages if its command line starts with this word. They are not RAM. */
#define NOXS_BAKE_WORD "noxs.bake"
#define NOXS_IDENTITY_ADDRESS 0xfefe0000UL

/* It also has them once it is asked to suspend for a fork. */
#define NOXS_SYSCTL_CAN_FORK "feature-fork" /* front: "1" */
#define NOXS_SHUTDOWN_FORK "fork" /* a value of NOXS_SYSCTL_SHUTDOWN */

#define NOXS_IDENTITY_WAITING 0x74696177 /* "wait", from the guest, before it is copied */
#define NOXS_IDENTITY_GIVEN 0x79706f63 /* "copy", from the toolstack, before the copy runs */

#define NOXS_USERDATA_MAX 65536

/*
 * All zeros at first. The guest writes free_mark and the first state, and the toolstack the rest.
 * Each string ends with NUL.
 */
struct noxs_identity {
	uint32_t state;
	uint32_t userdata_size;
	char uuid[56];
	char name[256];
	uint64_t free_mark; /* unless 0, a page that is filled with this need not be kept */
	char reserved[1720];
	char cmdline[2048]; /* its words come after those that the guest was booted with */
	char userdata[NOXS_USERDATA_MAX];
};

_Static_assert(__builtin_offsetof(struct noxs_identity, name) == 64, "noxs ABI");
_Static_assert(__builtin_offsetof(struct noxs_identity, free_mark) == 320, "noxs ABI");
_Static_assert(__builtin_offsetof(struct noxs_identity, cmdline) == 2048, "noxs ABI");
_Static_assert(sizeof(struct noxs_identity) == 17 * 4096, "noxs ABI");

#endif /* NOXS_IDENTITY_H */
