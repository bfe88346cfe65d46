/* SPDX-License-Identifier: MIT */
/*
 * The boundary between Xen and its domains: the device page, the hypercall
 * that reaches it, and the ELF note by which a guest image announces noxs.
 * docs/internals/noxs.md is the specification.
 */
#ifndef NOXS_DOMAIN_H
#define NOXS_DOMAIN_H

#ifndef __ASSEMBLER__
#if defined(__XEN__)
#include <xen/types.h>
#elif defined(__KERNEL__)
#include <linux/types.h>
#else
#include <stdint.h>
#endif
#endif

#define NOXS_VERSION 1

/* The note's descriptor is the 32-bit NOXS_VERSION that the guest speaks. */
#define NOXS_NOTE_NAME "noxs"
#define NOXS_NOTE_TYPE 1

/* long hypercall(unsigned int op, void *argument). A stock Xen gives -ENOSYS. */
#define NOXS_HYPERCALL 55

#define NOXS_OP_VERSION 0 /* no argument; returns NOXS_VERSION */
#define NOXS_OP_READ 1 /* struct noxs_op_read */
#define NOXS_OP_MAP 2 /* struct noxs_op_map */
#define NOXS_OP_ADD 3 /* struct noxs_op_device; control domain only */
#define NOXS_OP_REMOVE 4 /* struct noxs_op_device; control domain only */
#define NOXS_OP_TAKE_ENDED 5 /* struct noxs_op_ended; control domain only */

/* Raised whenever NOXS_OP_TAKE_ENDED has something new. This is VIRQ_ARCH_7. */
#define NOXS_VIRQ_ENDED 23

#define NOXS_DEVICE_SYSCTL 1
#define NOXS_DEVICE_VIF 2
#define NOXS_DEVICE_VBD 3

#define NOXS_PAGE_MAGIC 0x73786f6e /* "noxs" */
#define NOXS_MAX_DEVICES 254
#define NOXS_ENDED_BATCH 31

/* The bits of noxs_ended.how. */
#define NOXS_ENDED_REASON_MASK 0x0f /* Xen's SHUTDOWN_*, with NOXS_ENDED_SHUTDOWN */
#define NOXS_ENDED_SHUTDOWN 0x10
#define NOXS_ENDED_DESTROYED 0x20

#ifndef __ASSEMBLER__

struct noxs_device {
	uint16_t type; /* NOXS_DEVICE_* */
	uint16_t backend; /* the domain that owns the control page */
	uint32_t id; /* unique among the domain's devices of this type */
	uint32_t grant; /* the control page, in the back end's grant table */
	uint32_t port; /* the back end's unbound event channel */
};

/* Xen alone writes this page. */
struct noxs_device_page {
	uint32_t magic;
	uint16_t version;
	uint16_t domid;
	uint32_t generation; /* odd while the list is changing */
	uint32_t count;
	uint32_t reserved[4];
	struct noxs_device devices[NOXS_MAX_DEVICES];
};

struct noxs_op_read {
	uint16_t domid; /* in: DOMID_SELF, or any domain for the control domain */
	uint16_t zero[3]; /* in */
	struct noxs_device_page page; /* out */
};

struct noxs_op_map {
	/* PVH, in: an empty guest frame to put the page at. PV, out: its machine frame. */
	uint64_t frame;
};

struct noxs_op_device {
	uint16_t domid;
	uint16_t zero[3];
	struct noxs_device device; /* NOXS_OP_REMOVE reads only the type and the id */
};

struct noxs_ended {
	uint16_t domid;
	uint16_t how;
};

struct noxs_op_ended {
	uint32_t count; /* out: call again if the batch is full */
	struct noxs_ended domains[NOXS_ENDED_BATCH]; /* out */
};

_Static_assert(sizeof(struct noxs_device) == 16, "noxs ABI");
_Static_assert(sizeof(struct noxs_device_page) == 4096, "noxs ABI");
_Static_assert(__builtin_offsetof(struct noxs_device_page, generation) == 8, "noxs ABI");
_Static_assert(__builtin_offsetof(struct noxs_device_page, devices) == 32, "noxs ABI");
_Static_assert(__builtin_offsetof(struct noxs_op_read, page) == 8, "noxs ABI");
_Static_assert(sizeof(struct noxs_op_device) == 24, "noxs ABI");
_Static_assert(sizeof(struct noxs_op_ended) == 128, "noxs ABI");

#endif /* __ASSEMBLER__ */
#endif /* NOXS_DOMAIN_H */
