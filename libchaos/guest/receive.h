/* SPDX-License-Identifier: BSD-2-Clause */
/* The destination of a migration. Only chaosd runs this. */
#ifndef GUEST_RECEIVE_H
#define GUEST_RECEIVE_H

#include "api/create.h"

struct reception {
	struct chaos_host *host;
	const char *peer; /* for messages */
	int in, out; /* borrowed */

	void *context; /* for these three */
	/* Refuse the config, or fill in the creation's disks and its pools. */
	int (*admit)(void *context, struct creation *creation, struct chaos_error *error);
	/* The guest is this host's now, and is paused. */
	void (*arrived)(void *context, const struct record_facts *guest);
	chaos_progress *is_stopping;
};

/* A failure is told to the sender too. Its message names the guest if that is known. */
int receive_guest(const struct reception *reception, struct chaos_error *error);

#endif
