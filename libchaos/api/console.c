// SPDX-License-Identifier: BSD-2-Clause
/* Typing on a guest's console. Like reading it, this works with or without chaosd. */
#include <errno.h>

#include "base/error.h"
#include "xen/ring.h"
#include "xen/domain.h"
#include "api/act.h"

struct typing {
	const void *bytes;
	size_t size; /* given, and then taken */
};

static int type(struct chaos_host *host, struct record *record, void *context,
		struct chaos_error *error)
{
	const struct record_facts *facts = &record->facts;
	struct typing *typing = context;
	struct xencons_interface *ring;
	struct record console;

	if (!facts->started_ms || !domain_is_alive(host, facts) ||
	    ring_lock(&console, host, facts->token, true))
		return error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
	ring = ring_map(host, facts);
	if (ring) {
		typing->size = ring_put_input(ring, typing->bytes, typing->size);
		ring_unmap(host, ring);
		ring_notify(host, facts);
	}
	record_close(&console);
	return ring ? 0 : error_errno(error, "cannot reach its console");
}

ssize_t chaos_guest_type(const struct chaos_guest *guest, const void *bytes, size_t size,
			 struct chaos_error *error)
{
	struct typing typing = { bytes, size };

	return act_peek(guest, type, &typing, error) ? -1 : (ssize_t)typing.size;
}
