/* SPDX-License-Identifier: BSD-2-Clause */
/* Handing an end of a link to this host's chaosd. */
#ifndef API_RELAY_H
#define API_RELAY_H

#include "format/stream.h"

/*
 * Returns a socket that chaosd joins, over TLS, to the destination's listener, or -1.
 * While it waits, it calls stream_report() on `reporter`.
 */
int relay_tunnel(const char *destination, struct stream *reporter, struct chaos_error *error);

#endif
