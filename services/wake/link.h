/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * chaos-wake is two processes. The front reads packets, and has no privileges. The keeper is root,
 * runs the guests, and passes frames on without looking inside. This is all that they share.
 */
#ifndef WAKE_LINK_H
#define WAKE_LINK_H

#include <stdatomic.h>

#include "../services.h"

#define FRAME_MAX (65535 + 18)

enum note_kind {
	NOTE_QUERY, /* for the service's name. It comes with no frame, and gets a verdict */
	NOTE_CALL, /* starts the guest, and is held until that is ready */
	NOTE_ANSWER, /* the same, but a guest may need it in order to get ready */
	NOTE_ASIDE, /* for a guest that is there, and otherwise dropped */
	NOTE_KINDS,
};

/* From the front, followed by a frame. The keeper trusts none of it. */
struct note {
	uint32_t service;
	uint16_t kind;
	uint16_t port; /* of a TCP SYN, or 0 */
};

/* From the keeper, for all the queries that wait on a service. */
struct verdict {
	uint32_t service;
	uint32_t has_started;
};

enum counter {
	COUNT_STARTS,
	COUNT_SLEEPS,
	COUNT_REFUSALS,
	COUNT_FAILURES,
	COUNT_QUERIES,
	COUNT_BAD_QUERIES,
	COUNT_DELIVERED,
	COUNT_DROPPED,
	COUNT_BAD_FRAMES,
	COUNTERS,
};

/* In shared memory. The keeper decides nothing by it. */
struct board {
	_Atomic uint64_t counters[COUNTERS];
	_Atomic bool is_up[]; /* for each service: its guest answers ARP itself */
};

#endif
