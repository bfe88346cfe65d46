// SPDX-License-Identifier: BSD-2-Clause
/* Mapping a guest's memory, and copying to and from a PVH guest's. */
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <xenctrl.h>
#include <xenforeignmemory.h>

#include "xen/domain.h"

#define ADDRESS_END (1ULL << 52)

void *memory_map(struct chaos_host *host, uint32_t domid, uint64_t first, size_t count,
		 bool writable)
{
	xen_pfn_t frames[MEMORY_MAP_MAX];

	for (size_t i = 0; i < count; i++)
		frames[i] = first + i;
	return xenforeignmemory_map(host->memory, domid, PROT_READ | (writable ? PROT_WRITE : 0),
				    count, frames, NULL);
}

/* Copy from `done` on, as far as one mapping reaches. Returns how much that was, or -1. */
static ssize_t copy_some(struct chaos_host *host, uint32_t domid, const struct memory_copy *copy,
			 size_t done)
{
	uint64_t address = copy->address + done;
	size_t offset = address % XC_PAGE_SIZE;
	size_t size = MIN(MEMORY_MAP_MAX * XC_PAGE_SIZE - offset, copy->size - done);
	size_t count = howmany(offset + size, XC_PAGE_SIZE);
	char *pages = memory_map(host, domid, address / XC_PAGE_SIZE, count, copy->from);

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
