/* SPDX-License-Identifier: BSD-2-Clause */
/* Keeping a guest from running, and letting it run. */
#ifndef GUEST_PAUSE_H
#define GUEST_PAUSE_H

#include <stdbool.h>

#include "base/host.h"
#include "state/record.h"

/* The record is locked. */
int pause_set(struct chaos_host *host, struct record *record, bool paused,
	      struct chaos_error *error);
/* A migration's source has given the guest up, so it is no longer in doubt. */
int pause_after_arrival(struct chaos_host *host, const struct record_facts *guest, bool paused,
			struct chaos_error *error);

#endif
