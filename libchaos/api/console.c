// SPDX-License-Identifier: BSD-2-Clause
/* Typing on a guest's console, and SysRq. Like reading it, this works with or without chaosd. */
#include "api/guest.h"
#include "base/error.h"
#include "base/host.h"

#include "guest/act.h"
#include "store/store.h"
#include "xen/ring.h"

/* Linux's hvc driver takes the key after a Ctrl-O for a SysRq. */
#define HVC_SYSRQ '\x0f'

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

static int send_sysrq(struct chaos_host *host, struct record *record, char key,
		      struct chaos_error *error)
{
	const struct record_facts *facts = &record->facts;
	const char keys[] = { HVC_SYSRQ, key };
	struct domain_info info;
	ssize_t taken;

	if (act_check_present(host, record, &info, error))
		return -1;
	if (info.is_shut_down)
		return error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
	if (store_of(facts)->sysrq)
		return store_of(facts)->sysrq(host, facts->domid, key) ?
			       error_errno(error, "cannot tell the guest") :
			       0;
	taken = type(host, facts, keys, sizeof(keys), error);
	if (taken < 0 || taken == sizeof(keys))
		return taken < 0 ? -1 : 0;
	return error_unavailable(error, "the guest does not read its console");
}

int chaos_guest_sysrq(const struct chaos_guest *guest, char key, struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;

	if (key <= ' ' || key > '~')
		return error_invalid(error, "a SysRq key is a letter, a digit or a sign of ASCII");
	if (guest_open(guest, &record, RECORD_WAIT, error))
		return -1;
	return guest_blame(guest, send_sysrq(guest->host, &record, key, error), error);
}
