/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Moving a guest's console output from its ring into its log.
 *
 * chaosd does this as output arrives. Any other process may too, under a lock,
 * so that a log is whole when it is read or the guest is destroyed, with or
 * without chaosd.
 */
#ifndef XEN_RING_H
#define XEN_RING_H

#include "base/host.h"
#include "state/record.h"

struct xencons_interface;

/* While it is mapped, a destroyed domain stays a zombie. NULL on failure. */
struct xencons_interface *ring_map(struct chaos_host *host, const struct record_facts *guest);
void ring_unmap(struct chaos_host *host, struct xencons_interface *ring);

bool ring_is_empty(const struct xencons_interface *ring);
bool ring_is_half_full(const struct xencons_interface *ring);

/*
 * Open the guest's record with the console's lock, which is apart from the record's own and
 * ends with record_close(). Returns -1 with errno, which is EAGAIN if it would have to wait,
 * and ETIMEDOUT after a wait of 10 s.
 */
int ring_lock(struct record *record, struct chaos_host *host, const char *token, bool wait);

/* Take that lock for a moment, so that the log under its name is its own. */
void ring_begin_log(struct chaos_host *host, const struct record_facts *guest);

/* Unless `wait` is set, return false at once if another process is draining it. */
bool ring_drain(struct chaos_host *host, const struct record_facts *guest,
		struct xencons_interface *ring, bool wait);

/* Add to the guest's input, under the lock. Returns how many bytes had room. */
size_t ring_put_input(struct xencons_interface *ring, const char *bytes, size_t size);

/* Whether any process in Dom0 has bound its channel. */
bool ring_is_bound(struct chaos_host *host, const struct record_facts *guest);
/* Send the guest an event, under the lock, whoever has bound its channel. */
void ring_notify(struct chaos_host *host, const struct record_facts *guest);

enum ring_poll {
	RING_QUIET,
	RING_BUSY, /* it was half full */
	RING_LOCKED, /* so it may still hold output */
};

/* Map, drain and unmap without waiting, and notify a guest that may be waiting for room. */
enum ring_poll ring_poll(struct chaos_host *host, const struct record_facts *guest);
/* Map, drain and unmap. */
void ring_collect(struct chaos_host *host, const struct record_facts *guest);

#endif
