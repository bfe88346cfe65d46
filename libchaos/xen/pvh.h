/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A PVH guest's memory and state. libxenguest would walk all frames up to the special pages,
 * a million for any guest, and can restore only into a domain that has no memory yet.
 */
#ifndef XEN_PVH_H
#define XEN_PVH_H

#include <xen/hvm/params.h>

#include "xen/transfer.h"

/* The order of save_state's params. */
enum {
	PVH_STORE_FRAME,
	PVH_CONSOLE_FRAME,
};
#define PVH_PARAMS                                                        \
	{ HVM_PARAM_STORE_PFN, HVM_PARAM_CONSOLE_PFN, HVM_PARAM_IDENT_PT, \
	  HVM_PARAM_VM86_TSS_SIZED, HVM_PARAM_X87_FIP_WIDTH }

int pvh_write(const struct outgoing *domain, struct chaos_error *error);

int pvh_read(const struct incoming *domain, struct stream *stream, struct chaos_error *error);

/* pvh_state.c: the clock and the vCPUs. The reader takes the stream's last record. */
int pvh_write_state(struct chaos_host *host, uint32_t domid, struct stream *stream,
		    struct chaos_error *error);
int pvh_read_state(const struct incoming *domain, const struct stream *stream,
		   struct chaos_error *error);

#endif
