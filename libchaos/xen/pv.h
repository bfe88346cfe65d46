/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A PV guest's memory. Its page tables hold host frames, which libxenguest knows how to
 * rewrite, so its stream is carried whole.
 */
#ifndef XEN_PV_H
#define XEN_PV_H

#include "xen/transfer.h"

/* libxenguest's work on one stream, and its outcome. It holds no pointer. */
struct pv_job {
	uint32_t domid;
	uint32_t maxmem_mib;
	uint32_t store_port;
	uint32_t console_port;

	int result;
	char complaint[256];
	unsigned long store_frame;
	unsigned long console_frame;
};

/* Restore from `fd` in this process, which a crafted stream can crash. */
void pv_restore_here(struct chaos_host *host, int fd, struct pv_job *job);

int pv_write(const struct outgoing *domain, struct chaos_error *error);

int pv_read(const struct incoming *domain, struct stream *stream, struct chaos_error *error);

#endif
