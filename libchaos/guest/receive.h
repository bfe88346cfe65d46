/* SPDX-License-Identifier: BSD-2-Clause */
/* The destination of a migration. Only chaosd runs this. */
#ifndef GUEST_RECEIVE_H
#define GUEST_RECEIVE_H

#include "base/host.h"
#include "format/files.h"
#include "state/record.h"

struct reception {
	struct chaos_host *host;
	const char *peer; /* for messages */
	int in, out; /* borrowed */

	const struct opener *opener;
	void *context; /* for these three */
	int (*admit)(void *context, const struct chaos_config *config, struct chaos_error *error);
	/* The guest is this host's now, and is paused. */
	void (*arrived)(void *context, const struct record_facts *guest);
	chaos_progress *is_stopping;
	uint32_t disks_most_mib; /* as in struct start */
};

/* A failure is told to the sender too. Its message names the guest if that is known. */
int receive_guest(const struct reception *reception, struct chaos_error *error);

#endif
