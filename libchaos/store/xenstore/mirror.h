/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The names of noxs guests, copied to where xl and xentop look for them. xl then also refuses
 * those names to its own guests. Nothing in chaos reads the copies.
 */
#ifndef STORE_XENSTORE_MIRROR_H
#define STORE_XENSTORE_MIRROR_H

#include "base/host.h"
#include "store/xenstore/client.h"

#define MIRROR_BATCH 32

/* Write or remove the entries of up to that many ids, as Xen and the records now have them. */
int mirror_update(struct chaos_host *host, struct xenstore_link *link, const uint32_t *domids,
		  size_t count);
/* The same for one, unless chaosd runs and will see to it. It cannot fail, as chaosd catches up. */
void mirror_without_daemon(struct chaos_host *host, uint32_t domid);
/* Set the flag of each id below `count` that may have an entry, and leave the others. */
void mirror_list(struct chaos_host *host, bool *flags, size_t count);

#endif
