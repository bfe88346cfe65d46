/* SPDX-License-Identifier: BSD-2-Clause */
/* Handing an end of a link to this host's chaosd. */
#ifndef MIGRATE_RELAY_H
#define MIGRATE_RELAY_H

#include "chaos.h"

/* Returns a socket that chaosd joins, over TLS, to the destination's listener, or -1. */
int relay_tunnel(const char *destination, chaos_progress *progress, void *context,
		 struct chaos_error *error);

#endif
