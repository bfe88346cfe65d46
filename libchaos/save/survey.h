/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding which frames of a PVH guest hold its memory. */
#ifndef SAVE_SURVEY_H
#define SAVE_SURVEY_H

#include "save/frames.h"

/*
 * Make `present` say so for the frames that the guest was built with. With `is_final`, for a
 * guest that is suspended, also search the rest until each page that it owns is found.
 */
int survey_memory(struct chaos_host *host, uint32_t domid, const struct flavour *flavour,
		  struct frames *present, bool is_final, struct chaos_error *error);

#endif
