/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Domains that are destroyed but for their pages, which take long to free. Each has an empty file
 * in FOLDER_DYING, named by its id and its token. chaosd frees the pages, and any process that
 * needs them sooner joins in. Xen keeps the progress, so none of them needs a lock.
 */
#ifndef XEN_DYING_H
#define XEN_DYING_H

#include "xen/control.h"

#define DYING_ALL_PAGES UINT64_MAX

/* As domain_destroy(), but a large PVH one is left dying. Repeat it after a kill. */
int dying_begin(struct chaos_host *host, const struct domain_info *info, const char *token);
/* Free all pages of the one with this file. */
void dying_finish(struct chaos_host *host, const char *key);
/* Free any of them, until Xen has this much free. */
void dying_make_room(struct chaos_host *host, uint64_t pages);

#endif
