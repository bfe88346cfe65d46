/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * One TCP connection with a buffer for its input, which is also its window. lwIP's
 * callbacks only note what has happened, and the owner acts on that outside them.
 */
#ifndef TLSPROXY_LINK_H
#define TLSPROXY_LINK_H

#include <lwip/tcp.h>

#include "core/base.h"

#define LINK_WINDOW (16UL * TCP_MSS)
/* A few links that carry much get this instead. */
#define LINK_WIDE_WINDOW ((size_t)TCP_WND)

/* Zeroed, it has no connection. */
struct link {
	struct tcp_pcb *pcb; /* NULL once lwIP needs nothing more from the owner */
	bool changed; /* the owner clears this */
	bool connected;
	bool input_ended, output_ended;
	bool lost; /* by a reset or a time-out. What had come can still be read */
	uint64_t acknowledge_at;
	size_t start, length;
	uint64_t consumed;
	uint8_t *wide; /* it takes the place of `narrow` */
	uint8_t narrow[LINK_WINDOW];
};

/* Only from the accept callback. */
void link_adopt(struct link *link, struct tcp_pcb *pcb);
void link_connect(struct link *link, const ip4_addr_t *address, uint16_t port);

/* The input that lies in one piece. Consuming it opens the window again. */
size_t link_peek(const struct link *link, const uint8_t **bytes);
void link_consume(struct link *link, size_t size);
/* If it is empty and has carried much, and few others are wide. It takes that of the heap. */
void link_widen(struct link *link);

/* How much a write may take now, if at most `budget` bytes are to be unacknowledged. */
size_t link_room(const struct link *link, size_t budget);

/* All or nothing. */
bool link_write(struct link *link, const void *bytes, size_t size);
void link_flush(struct link *link);

/* Send an acknowledgement that is due. Returns when to call this again. */
uint64_t link_acknowledge(struct link *link, uint64_t now);

void link_end_output(struct link *link);

/* Leave what was written to lwIP, for a bounded time. */
void link_close(struct link *link);
/* It also frees the input. */
void link_reset(struct link *link);

#endif /* TLSPROXY_LINK_H */
