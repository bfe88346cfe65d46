/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding which frames of a PVH guest hold its memory. */
#ifndef XEN_SURVEY_H
#define XEN_SURVEY_H

#include <stdbool.h>

#include "xen/frames.h"

/*
 * Make `present` say so for the frames that the guest was built with, and for the rest if it owns
 * more than those. With `is_final`, for a guest that is suspended, a page that is not found is an
 * error.
 */
int survey_memory(struct chaos_host *host, uint32_t domid, const struct flavour *flavour,
		  struct frames *present, bool is_final, struct chaos_error *error);

/*
 * The same after an earlier survey, given the frames that Xen has logged as dirty since. Those
 * include each one that has come or gone, so the work does not grow with the guest's size.
 * With a NULL `dirty` this is survey_memory().
 */
int survey_changes(struct chaos_host *host, uint32_t domid, const struct flavour *flavour,
		   struct frames *present, const struct frames *dirty, bool is_final,
		   struct chaos_error *error);

#endif
