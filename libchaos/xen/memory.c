// SPDX-License-Identifier: BSD-2-Clause
#include "xen/memory.h"

#include <string.h>
#include <sys/mman.h>
#include <xenctrl.h>
#include <xenforeignmemory.h>

#define PAGES_AT_ONCE 256
#define ADDRESS_END (1ULL << 52)

/* Copy from `done` on, as far as one mapping reaches. Returns how much that was, or -1. */
static ssize_t copy_some(struct chaos_host *host, uint32_t domid, const struct memory_copy *copy,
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

int memory_copy(struct chaos_host *host, uint32_t domid, const struct memory_copy *copy)
{
	ssize_t size = 0;

	if (copy->address >= ADDRESS_END || copy->size > ADDRESS_END - copy->address)
		return -1;
	for (size_t done = 0; size >= 0 && done < copy->size; done += size)
		size = copy_some(host, domid, copy, done);
	return size < 0 ? -1 : 0;
}
