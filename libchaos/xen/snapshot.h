/* SPDX-License-Identifier: BSD-2-Clause */
/* Xen's snapshots of a PVH domain's memory. Each int is -1 with errno after a failure. */
#ifndef XEN_SNAPSHOT_H
#define XEN_SNAPSHOT_H

#include "noxs_snapshot.h"
#include "xen/domain.h"

bool snapshots_are_supported(struct chaos_host *host);

/* Hold a domain to this many pages of its own, and set aside what it lacks. ENOMEM changes nothing.
 */
int snapshot_reserve(struct chaos_host *host, uint32_t domid, uint64_t pages);
/* Have Xen back each page that a guest has on demand, as those cannot be sealed. */
int snapshot_populate(struct chaos_host *host, uint32_t domid, const struct flavour *flavour);
/* Make its memory a snapshot, which `holder` keeps too. That has never run, and may be itself. */
int snapshot_seal(struct chaos_host *host, uint32_t domid, uint32_t holder);
/* These two give a domain that has no memory the holder's snapshot. */
int snapshot_share(struct chaos_host *host, uint32_t domid, uint32_t holder);
int snapshot_copy(struct chaos_host *host, uint32_t domid, uint32_t holder);
/* Make all its memory its own again, and end its reserve. That must cover it all. */
int snapshot_unshare(struct chaos_host *host, uint32_t domid);

/* Returns NOXS_SNAPSHOT_ flags. `reserve` may be NULL. */
int snapshot_status(struct chaos_host *host, uint32_t domid, uint64_t *reserve);
/* Copy adjacent frames to a hypercall buffer, and return how many came before the first hole. */
ssize_t snapshot_peek(struct chaos_host *host, uint32_t domid, uint64_t first, size_t count,
		      void *buffer);

#endif
