/* SPDX-License-Identifier: BSD-2-Clause */
/* A peer that breaks every protocol's rules, but follows TCP far enough to get past a handshake. */
#ifndef WIRE_ROGUE_H
#define WIRE_ROGUE_H

#include "frames.h"

#define ROGUE_FLOWS 8

struct rogue {
	/* The owner sets these, and zeroes the rest. */
	const struct route *route;
	uint16_t port;
	unsigned int seed;
	const char *request; /* a good one, of 1 to FRAME_MAX_DATA bytes */
	size_t request_size;

	unsigned int handshakes;
	struct flow {
		uint16_t port; /* 0 while unused */
		bool open;
		uint32_t seq, ack;
		size_t sent;
	} flows[ROGUE_FLOWS];
};

void rogue_next(struct rogue *rogue, struct frame *frame);
void rogue_hear(struct rogue *rogue, const struct segment *segment);

#endif /* WIRE_ROGUE_H */
