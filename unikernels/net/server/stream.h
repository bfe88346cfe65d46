/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A TCP service that answers requests one after another. This sees to back-pressure, to
 * closing, and to clients that are slow: one has idle=SECONDS (15 by default) to send each
 * request, and must take its replies at 1 KiB/s or more.
 */
#ifndef NET_SERVER_STREAM_H
#define NET_SERVER_STREAM_H

#include "core/span.h"

struct stream;

struct stream_service {
	uint16_t port;
	/* Each connection has this much state, which starts as zeroes. */
	size_t state_size;
	/* Take at least one byte, and reply at most once. Returns how many were taken. */
	size_t (*take)(struct stream *stream, void *state, const char *bytes, size_t size);
};

/* Call this after net_init(). The service must stay where it is. Failure is fatal. */
void stream_listen(const struct stream_service *service);

/* The head is copied. The body is not, and must never change. */
void stream_reply(struct stream *stream, struct span head, struct span body);

/* Take no more requests, and close after the reply. */
void stream_finish(struct stream *stream);

#endif /* NET_SERVER_STREAM_H */
