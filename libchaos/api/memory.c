// SPDX-License-Identifier: BSD-2-Clause
/* Copying to and from a PVH guest's memory. */
#include <inttypes.h>

#include "api/guest.h"
#include "base/error.h"
#include "base/host.h"
#include "xen/domain.h"

static int copy_locked(struct chaos_host *host, const struct record *record,
		       const struct memory_copy *copy, struct chaos_error *error)
{
	struct domain_info info;

	if (domain_find_alive(host, &record->facts, &info) <= 0)
		return error_set(error, CHAOS_ERROR_ENDED, "the guest has lost its memory");
	if (!info.is_hvm)
		return error_set(error, CHAOS_ERROR_UNSUPPORTED,
				 "a PV guest's memory has no physical addresses");
	if (memory_copy(host, info.id, copy))
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the %zu bytes at %#" PRIx64 " are not all in the guest's memory",
				 copy->size, copy->address);
	return 0;
}

static int copy_all(const struct chaos_guest *guest, const struct memory_copy *copy,
		    struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;

	if (guest_open(guest, &record, RECORD_WAIT, error))
		return -1;
	return guest_blame(guest, copy_locked(guest->host, &record, copy, error), error);
}

int chaos_guest_read_memory(const struct chaos_guest *guest, uint64_t address, void *buffer,
			    size_t size, struct chaos_error *error)
{
	return copy_all(guest, &(struct memory_copy){ address, size, .to = buffer }, error);
}

int chaos_guest_write_memory(const struct chaos_guest *guest, uint64_t address, const void *bytes,
			     size_t size, struct chaos_error *error)
{
	return copy_all(guest, &(struct memory_copy){ address, size, .from = bytes }, error);
}
