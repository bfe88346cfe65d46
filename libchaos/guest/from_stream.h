/* SPDX-License-Identifier: BSD-2-Clause */
/* Starting a guest from a stream, for a restore or a migration. */
#ifndef GUEST_FROM_STREAM_H
#define GUEST_FROM_STREAM_H

#include "api/create.h"
#include "format/stream.h"

/* Fill in the first part and zero the rest. */
struct revival {
	struct chaos_host *host;
	struct stream *stream;

	struct save_guest guest; /* from revive_read_config() on */
	struct start start;
	struct shell *shell;
};

/* The steps, in order. */

/* Take the stream's last record as SAVE_GUEST. Free the config. `overrides` may be NULL. */
struct chaos_config *revive_read_config(struct revival *revival, const char *const *overrides,
					struct chaos_error *error);
/*
 * Claim the name, take a shell or make one, and plug its devices in. Of its files, the
 * creation needs only the disks. It and its config must last until the end.
 */
int revive_prepare(struct revival *revival, const struct creation *creation,
		   struct chaos_error *error);
/* Read the memory, up to and with SAVE_END. From here on the record is leased, not locked. */
int revive_load(struct revival *revival, struct chaos_error *error);
/* Let it run, unless the creation says CHAOS_CREATE_PAUSED. */
int revive_launch(struct revival *revival, struct guest_status *guest, struct chaos_error *error);

/* The store that it ran on, or NULL if this host lacks that. */
const struct store *revive_store(const struct revival *revival, struct chaos_error *error);

/* At any point. After a launch it does nothing. A kill before then has the same effect. */
void revive_discard(struct revival *revival);

#endif
