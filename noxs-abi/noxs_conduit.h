/* SPDX-License-Identifier: MIT */
/*
 * Conduits: the keys by which a guest gets one, and the shared rings, which have the
 * layout of Xen's io/libxenvchan.h. docs/internals/noxs.md is the specification.
 */
#ifndef NOXS_CONDUIT_H
#define NOXS_CONDUIT_H

#include "noxs_domain.h"

#define NOXS_DEVICE_CONDUIT 4

#define NOXS_CONDUIT_NAME_SIZE 32 /* with its NUL */
#define NOXS_CONDUIT_NAME_CHARACTERS \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
/* A name that starts with this is between one guest and Dom0, and needs no config. */
#define NOXS_CONDUIT_PRIVATE '@'
#define NOXS_CONDUIT_9P "@9p." /* and a shared directory's tag */
/* Each half has a key for each slot in use, from "0" on. */
#define NOXS_CONDUIT_SLOTS 16

/* The front half's value is "SERIAL,VERB,ARGUMENT". */
#define NOXS_CONDUIT_CONNECT "connect" /* to this name */
#define NOXS_CONDUIT_ACCEPT "accept" /* one caller of this name */
#define NOXS_CONDUIT_PORT "port" /* the event channel for the caller that was accepted */

/* The back half's is "SERIAL,STATE,GRANT,PEER,PORT" in decimal, then ",ORDER" for larger rings. */
enum noxs_conduit_state {
	NOXS_CONDUIT_WAITING, /* never shown */
	NOXS_CONDUIT_OPEN,
	NOXS_CONDUIT_ENDED, /* it was open, and the peer has closed it or is gone */
	NOXS_CONDUIT_DENIED, /* the guest's config does not list the name */
	NOXS_CONDUIT_REFUSED, /* nobody listens on it */
	NOXS_CONDUIT_BUSY, /* the host has no room, or the slot's last pages are still mapped */
};

/* The header's page, the left ring and the right ring, with grants that follow each other. */
#define NOXS_VCHAN_ORDER 14
#define NOXS_VCHAN_RING (1U << NOXS_VCHAN_ORDER)
#define NOXS_VCHAN_PAGE 4096U
#define NOXS_VCHAN_PAGES_OF(order) (1 + (2U << (order)) / NOXS_VCHAN_PAGE)
#define NOXS_VCHAN_PAGES NOXS_VCHAN_PAGES_OF(NOXS_VCHAN_ORDER)
#define NOXS_VCHAN_ORDER_MAX 17 /* for a private name, if Dom0's end asks for it */

#define NOXS_VCHAN_WRITTEN 1
#define NOXS_VCHAN_READ 2

/* Each array has the client's member first. */
struct noxs_vchan {
	struct {
		uint32_t consumed, produced;
	} rings[2]; /* by who writes to it */
	uint16_t orders[2];
	uint8_t live[2];
	uint8_t notify[2]; /* what that end is to send an event for, once */
};

_Static_assert(sizeof(struct noxs_vchan) == 24, "noxs ABI");
_Static_assert(__builtin_offsetof(struct noxs_vchan, live) == 20, "noxs ABI");

/* One end's private view. The peer can write all of the pages, so nothing is read back. */
struct noxs_stream {
	struct noxs_vchan *shared;
	int side; /* 1 for the end that accepted */
	uint32_t consumed, produced;
	uint32_t order; /* of each ring, or 0 for NOXS_VCHAN_ORDER */
};

static inline uint32_t noxs_stream_ring(const struct noxs_stream *stream)
{
	return 1U << (stream->order ? stream->order : NOXS_VCHAN_ORDER);
}

/* Zeroed pages become a conduit. */
static inline void noxs_vchan_init(struct noxs_vchan *shared, uint16_t order)
{
	shared->orders[0] = shared->orders[1] = order;
	shared->live[0] = shared->live[1] = 1;
	shared->notify[0] = shared->notify[1] = NOXS_VCHAN_WRITTEN;
}

/* How many bytes can be read, or -1 if the peer's index is impossible. */
static inline int noxs_stream_filled(const struct noxs_stream *stream)
{
	uint32_t *produced = &stream->shared->rings[!stream->side].produced;
	uint32_t filled = __atomic_load_n(produced, __ATOMIC_SEQ_CST) - stream->consumed;

	return filled <= noxs_stream_ring(stream) ? (int)filled : -1;
}

/* The same for writing. */
static inline int noxs_stream_room(const struct noxs_stream *stream)
{
	uint32_t *consumed = &stream->shared->rings[stream->side].consumed;
	uint32_t filled = stream->produced - __atomic_load_n(consumed, __ATOMIC_SEQ_CST);

	return filled <= noxs_stream_ring(stream) ? (int)(noxs_stream_ring(stream) - filled) : -1;
}

/* Where a ring goes on. `*size` is cut down to what lies there in one piece. */
static inline uint8_t *noxs_stream_piece(const struct noxs_stream *stream, int is_writing,
					 uint32_t *size)
{
	uint32_t whole = noxs_stream_ring(stream);
	uint32_t at = (is_writing ? stream->produced : stream->consumed) & (whole - 1);
	uint32_t ring = is_writing ? stream->side : !stream->side;

	if (*size > whole - at)
		*size = whole - at;
	return (uint8_t *)stream->shared + (NOXS_VCHAN_PAGE + ring * whole + at);
}

/* Pass bytes that were read or written. Returns nonzero if the peer wants an event for that. */
static inline int noxs_stream_advance(struct noxs_stream *stream, int is_writing, uint32_t size)
{
	uint8_t bit = is_writing ? NOXS_VCHAN_WRITTEN : NOXS_VCHAN_READ;
	struct noxs_vchan *shared = stream->shared;

	if (is_writing)
		__atomic_store_n(&shared->rings[stream->side].produced, stream->produced += size,
				 __ATOMIC_SEQ_CST);
	else
		__atomic_store_n(&shared->rings[!stream->side].consumed, stream->consumed += size,
				 __ATOMIC_SEQ_CST);
	return __atomic_fetch_and(&shared->notify[stream->side], ~bit, __ATOMIC_SEQ_CST) & bit;
}

/* Ask for an event once there is more to read or to write, and return how much there is now. */
static inline int noxs_stream_await(struct noxs_stream *stream, int is_writing)
{
	__atomic_fetch_or(&stream->shared->notify[!stream->side],
			  is_writing ? NOXS_VCHAN_READ : NOXS_VCHAN_WRITTEN, __ATOMIC_SEQ_CST);
	return is_writing ? noxs_stream_room(stream) : noxs_stream_filled(stream);
}

/* The same, but with no event if there is some already. */
static inline int noxs_stream_poll(struct noxs_stream *stream, int is_writing)
{
	int left = is_writing ? noxs_stream_room(stream) : noxs_stream_filled(stream);

	return left ? left : noxs_stream_await(stream, is_writing);
}

#endif /* NOXS_CONDUIT_H */
