/* SPDX-License-Identifier: BSD-2-Clause */
/* Starting a guest again after it has ended. Its record is locked. */
#ifndef GUEST_RESTART_H
#define GUEST_RESTART_H

#include "guest/start.h"

/*
 * Fill in the start's host, opener and restarts, and free its config afterwards. The record keeps
 * the name until its successor runs, so a failure loses nothing. A guest that asked for a soft
 * reset keeps its domain.
 *
 * A copy that came from a peer now gets the ceiling of this host's image, and any vif that it came
 * without. `admit` may refuse that.
 */
int restart_guest(struct start *start, struct record *record,
		  int (*admit)(const struct chaos_config *config, struct chaos_error *error),
		  struct chaos_error *error);

#endif
