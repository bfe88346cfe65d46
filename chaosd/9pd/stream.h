/* SPDX-License-Identifier: BSD-2-Clause */
/* A session on a stream of bytes, which never makes the server wait. */
#ifndef NINEP_STREAM_H
#define NINEP_STREAM_H

#include "session.h"

struct connection {
	int fd;
	struct session session;
	size_t received, sent, reply_size;
	uint8_t requests[WIRE_SIZE_MAX], reply[WIRE_SIZE_MAX];
};

/* It takes over `fd`, even if it returns NULL. */
struct connection *connection_open(struct share *share, int fd);
void connection_close(struct connection *connection);
/* What to poll for. */
short connection_events(const struct connection *connection);
/* Go on as far as can be without waiting. False once it has ended, or has lost its framing. */
bool connection_serve(struct connection *connection);

#endif
