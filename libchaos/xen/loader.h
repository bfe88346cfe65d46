/* SPDX-License-Identifier: BSD-2-Clause */
/* libxenguest's domain builder, cut into steps that can be hours apart. */
#ifndef XEN_LOADER_H
#define XEN_LOADER_H

#include "state/record.h"
#include "xen/domain.h"
#include "xen/kernel.h"

/* Zero it to start. */
struct loader {
	struct xc_dom_image *builder; /* from the memory step until the kernel step */
	void *start_page; /* mapped from the kernel step on */
	char *cmdline; /* in that page */
	size_t cmdline_size;
	uint64_t console_gfn;
	uint64_t store_gfn;
};

/* Check that the kernel can boot as its type, decompress it, and fill in the rest. */
int loader_examine(struct chaos_host *host, struct kernel *kernel, const char *path,
		   struct chaos_error *error);

/*
 * The steps, in order. The first ends the domain's claim on memory, and takes all of that from one
 * NUMA node unless `only_node` is -1.
 */
int loader_add_memory(struct loader *loader, struct chaos_host *host, const struct flavour *flavour,
		      uint32_t domid, int only_node, struct chaos_error *error);
int loader_add_kernel(struct loader *loader, struct chaos_host *host, const struct flavour *flavour,
		      const struct kernel *kernel, const struct record_facts *facts,
		      struct chaos_error *error);
void loader_set_cmdline(struct loader *loader, const char *cmdline);

/* At any step. The domain cannot be freed until this is called. */
void loader_finish(struct loader *loader, struct chaos_host *host);

#endif
