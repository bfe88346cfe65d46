/* SPDX-License-Identifier: BSD-2-Clause */
/* The handles that every operation needs. Each part belongs to the layer that is named. */
#ifndef BASE_HOST_H
#define BASE_HOST_H

#include <stdbool.h>

#include "base/error.h"

struct pv_job;
struct record_facts;
struct shell;
struct start;

struct chaos_host {
	/* xen/ */
	struct xc_interface_core *xen;
	struct xenforeignmemory_handle *memory; /* belongs to `xen` */
	struct kernel_cache *kernels;
	/* In place of pv_restore_here(), for a program that may start processes. Or NULL. */
	void (*pv_restore_apart)(int fd, struct pv_job *job);
	/* Have chaosd call dying_finish(). Returns whether it was told. */
	bool (*release_later)(const char *key);

	/* state/ */
	int run; /* the folder of records and locks */
	int logs; /* the folder of console logs */
	/* Called when a log begins to lose output, with an errno. Or NULL. */
	void (*on_output_lost)(const char *guest, int cause);

	/* store/ */
	int noxs; /* /dev/xen/noxs, or -1 on a host without it */
	struct xenstore_link *xenstore;
	struct foreign_guests *foreign;

	/* guest/. Only chaosd has pools, and so only it can take a shell that fits a start. */
	struct pools *pools;
	struct shell *(*take_shell)(struct pools *pools, const struct start *start);
	/*
	 * Destroy idle shells until these NUMA nodes have that much free, and the reserve if they
	 * can. Returns whether they have. If all their shells would not be enough, none goes.
	 */
	bool (*yield_shells)(struct pools *pools, uint64_t pages, uint64_t nodes);
	/* Called when a template is made, if this process lets idle ones go. Or NULL. */
	void (*on_template)(void);
	/* Tell chaosd of a guest that was adopted. */
	void (*announce)(struct chaos_host *host, const struct record_facts *guest);
};

#endif
