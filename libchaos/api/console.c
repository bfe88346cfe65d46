// SPDX-License-Identifier: BSD-2-Clause
/* Typing on a guest's console. Like reading it, this works with or without chaosd. */
#include "api/guest.h"
#include "base/error.h"
#include "base/host.h"
#include "xen/ring.h"

static ssize_t type(struct chaos_host *host, const struct record_facts *facts, const void *bytes,
		    size_t size, struct chaos_error *error)
{
	cleanup_record struct record console = RECORD_CLOSED;
	struct xencons_interface *ring;
	struct domain_info info;

	if (!facts->started_ms || domain_find_alive(host, facts, &info) <= 0 ||
	    ring_lock(&console, host, facts->token, true))
		return error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
	ring = ring_map(host, facts);
	if (!ring)
		return error_errno(error, "cannot reach its console");
	size = ring_put_input(ring, bytes, size);
	ring_unmap(host, ring);
	ring_notify(host, facts);
	return size;
}

ssize_t chaos_guest_type(const struct chaos_guest *guest, const void *bytes, size_t size,
			 struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	ssize_t taken;

	if (guest_open(guest, &record, RECORD_PEEK, error))
		return -1;
	taken = type(guest->host, &record.facts, bytes, size, error);
	guest_blame(guest, taken < 0, error);
	return taken;
}
