/* SPDX-License-Identifier: BSD-2-Clause */
/* Sending a PV guest's pages while it runs, and later only those that have changed. */
#ifndef XEN_PV_LIVE_H
#define XEN_PV_LIVE_H

#include "xen/transfer.h"

struct pv_live;

/* Free it with pv_live_free(), which takes NULL. */
struct pv_live *pv_live_new(const struct outgoing *domain, struct chaos_error *error);
void pv_live_free(struct pv_live *live);

DEFINE_CLEANUP(pv_live_free_at, struct pv_live, pv_live_free)
#define cleanup_pv_live cleanup(pv_live_free_at)

/* The steps, in order. `fd` gives a stream of libxenguest's, and is read until it ends. */

/* Pass on a stream that was broken off before its first page. */
int pv_live_begin(struct pv_live *live, int fd, struct chaos_error *error);
/* Send the pages of the running guest, in rounds. */
int pv_live_copy(struct pv_live *live, struct chaos_error *error);
/* Pass on the stream of the suspended guest, without what the reader has already. */
int pv_live_finish(struct pv_live *live, int fd, struct chaos_error *error);

#endif
