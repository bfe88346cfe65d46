/* SPDX-License-Identifier: BSD-2-Clause */
/* The data rings of Xen's 9pfs device, which together carry one session. */
#ifndef NINEP_RINGS_H
#define NINEP_RINGS_H

#include <xenevtchn.h>
#include <xengnttab.h>

#include "session.h"

#define RINGS_MAX 2 /* as Linux demands */
#define RING_ORDER_MAX 7 /* of its pages. Linux's messages are up to a quarter of them */
#define FLUSHES_MAX 64

struct ring {
	struct xen_9pfs_data_intf *indices;
	uint8_t *pages; /* replies, and then requests */
	uint32_t size; /* of each half */
	int port; /* or 0 */
	uint32_t consumed, produced; /* the guest can write the shared ones */
	size_t reply_size; /* of one that waits for room, or 0 */
	uint8_t reply[WIRE_SIZE_MAX];
};

/* One whose request may have come by the other ring. */
struct flush {
	uint16_t tag;
	uint8_t ring;
	bool is_answered; /* that request, by now */
	uint32_t mark; /* in the other ring: the end of the requests, and then of the replies */
};

struct rings {
	xengnttab_handle *grants;
	xenevtchn_handle *events;
	uint32_t domid;
	struct session session;
	/* The rest start as 0. */
	unsigned int count, flush_count;
	struct ring each[RINGS_MAX];
	struct flush flushes[FLUSHES_MAX];
	uint8_t request[WIRE_SIZE_MAX];
};

/* Add one, as the guest describes it. */
int rings_map(struct rings *rings, uint32_t grant, uint32_t port);
/* This also ends the session. */
void rings_unmap(struct rings *rings);
/* Do a bounded amount of work. Returns 1 if more may be left, and -1 if a ring is broken. */
int rings_serve(struct rings *rings);

#endif
