/* SPDX-License-Identifier: BSD-2-Clause */
/* Copying to and from a PVH guest's memory. */
#ifndef XEN_MEMORY_H
#define XEN_MEMORY_H

#include "base/host.h"

struct memory_copy {
	uint64_t address;
	size_t size;
	char *to; /* one of these two is NULL */
	const char *from;
};

/* Returns -1 unless the whole range is the guest's. */
int memory_copy(struct chaos_host *host, uint32_t domid, const struct memory_copy *copy);

#endif
