// SPDX-License-Identifier: BSD-2-Clause
/* Copying to and from a PVH guest's memory. */
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>

#include "base/error.h"
#include "xen/domain.h"
#include "api/act.h"

#define PAGES_AT_ONCE 256
#define ADDRESS_END (1ULL << 52)

struct copy {
	uint64_t address;
	size_t size;
	char *to; /* one of these two is NULL */
	const char *from;
};

/* Copy from `done` on, as far as one mapping reaches. Returns how much that was, or -1. */
static ssize_t copy_some(struct chaos_host *host, uint32_t domid, const struct copy *copy,
			 size_t done)
{
	uint64_t address = copy->address + done;
	size_t offset = address % XC_PAGE_SIZE, size = PAGES_AT_ONCE * XC_PAGE_SIZE - offset;
	xen_pfn_t frames[PAGES_AT_ONCE];
	size_t count = 0;
	char *pages;

	if (size > copy->size - done)
		size = copy->size - done;
	for (; count * XC_PAGE_SIZE < offset + size; count++)
		frames[count] = address / XC_PAGE_SIZE + count;
	pages = xenforeignmemory_map(host->memory, domid, PROT_READ | (copy->from ? PROT_WRITE : 0),
				     count, frames, NULL);
	if (!pages)
		return -1;
	if (copy->from)
		memcpy(pages + offset, copy->from + done, size);
	else
		memcpy(copy->to + done, pages + offset, size);
	xenforeignmemory_unmap(host->memory, pages, count);
	return size;
}

static int copy_all(struct chaos_host *host, struct record *record, void *context,
		    struct chaos_error *error)
{
	const struct copy *copy = context;
	xc_domaininfo_t info;
	ssize_t size = 0;

	if (domain_find(host, &record->facts, &info) <= 0 || (info.flags & XEN_DOMINF_dying))
		return error_set(error, CHAOS_ERROR_ENDED, "the guest has lost its memory");
	if (!(info.flags & XEN_DOMINF_hvm_guest))
		return error_set(error, CHAOS_ERROR_UNSUPPORTED,
				 "a PV guest's memory has no physical addresses");
	if (copy->address >= ADDRESS_END || copy->size > ADDRESS_END - copy->address)
		size = -1;
	for (size_t done = 0; size >= 0 && done < copy->size; done += size)
		size = copy_some(host, info.domain, copy, done);
	if (size < 0)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the %zu bytes at %#" PRIx64 " are not all in the guest's memory",
				 copy->size, copy->address);
	return 0;
}

int chaos_guest_read_memory(const struct chaos_guest *guest, uint64_t address, void *buffer,
			    size_t size, struct chaos_error *error)
{
	return act_on(guest, copy_all, &(struct copy){ address, size, .to = buffer }, error);
}

int chaos_guest_write_memory(const struct chaos_guest *guest, uint64_t address, const void *bytes,
			     size_t size, struct chaos_error *error)
{
	return act_on(guest, copy_all, &(struct copy){ address, size, .from = bytes }, error);
}
