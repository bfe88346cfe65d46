/* SPDX-License-Identifier: BSD-2-Clause */
/* Turning a shell into a guest. */
#ifndef GUEST_START_H
#define GUEST_START_H

#include "xen/identity.h"
#include "api/guest.h"
#include "guest/shell.h"

/* How a guest is to start. */
struct start {
	const struct chaos_config *config;
	const struct store *store;
	/* One of these two, or neither for a guest that is being restored. */
	struct image *image;
	const struct baked *baked;
	struct userdata userdata; /* of a copy */
	const int *disks; /* as in struct guest_files */
	unsigned int flags; /* CHAOS_CREATE_* */
	bool is_arrival; /* from another host, and so paused */
	const char *lineage;
	/* For a restart: a record that the caller has locked. The guest takes its name and log. */
	const struct record_facts *predecessor;
	uint32_t restarts;
	/* Unless NULL, it gets the record, locked and pending: the guest goes with this process. */
	struct record *kept;
	struct steps *steps; /* or NULL */
};

/* The two halves, between which a restore loads memory. After a failure, discard the shell. */

/* Give it its name, its devices and, if there is one, its kernel. */
int execute_outfit(struct chaos_host *host, struct shell *shell, const struct start *start,
		   struct chaos_error *error);
/* Let it run, announce it as `event`, and free the shell. */
int execute_launch(struct chaos_host *host, struct shell *shell, const struct start *start,
		   enum chaos_event_kind event, struct guest_status *guest,
		   struct chaos_error *error);

#endif
