// SPDX-License-Identifier: BSD-2-Clause
/* Mapping a guest's memory, and copying to and from a PVH guest's. */
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <xencall.h>
#include <xenctrl.h>
#include <xenforeignmemory.h>

#include "xen/control.h"
#include "xen/snapshot.h"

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

static int map_view(struct memory_view *view, uint32_t domid, uint64_t first)
{
	xen_pfn_t frames[MEMORY_MAP_MAX];
	int failures[MEMORY_MAP_MAX];

	for (size_t i = 0; i < view->count; i++)
		frames[i] = first + i;
	view->pages = xenforeignmemory_map(view->host->memory, domid, PROT_READ, view->count,
					   frames, failures);
	for (size_t i = 0; view->pages && i < view->count; i++)
		view->is_missing[i] = failures[i];
	return view->pages ? 0 : -1;
}

static int copy_view(struct memory_view *view, uint32_t domid, uint64_t first)
{
	view->is_copy = true;
	view->pages =
		xencall_alloc_buffer_pages(xc_interface_xcall_handle(view->host->xen), view->count);
	if (!view->pages)
		return -1;
	for (size_t at = 0; at < view->count; at++) {
		ssize_t found = snapshot_peek(view->host, domid, first + at, view->count - at,
					      view->pages + at * XC_PAGE_SIZE);

		if (found < 0)
			return -1;
		at += found;
		if (at < view->count)
			view->is_missing[at] = true;
	}
	return 0;
}

/* A PVH Dom0's mappings are all writable, so Xen would give the guest a copy of each page. */
int memory_view_open(struct memory_view *view, struct chaos_host *host, uint32_t domid,
		     uint64_t first, size_t count)
{
	struct domain_info info;

	*view = (struct memory_view){ .host = host, .count = count };
	if (domain_get(host, domid, &info) <= 0)
		return -1;
	return info.shared_pages ? copy_view(view, domid, first) : map_view(view, domid, first);
}

int memory_view_open_whole(struct memory_view *view, struct chaos_host *host, uint32_t domid,
			   uint64_t first, size_t count)
{
	if (memory_view_open(view, host, domid, first, count))
		return -1;
	errno = EINVAL;
	return memchr(view->is_missing, true, count) ? -1 : 0;
}

void memory_view_close(struct memory_view *view)
{
	int saved = errno;

	if (view->pages && view->is_copy)
		xencall_free_buffer_pages(xc_interface_xcall_handle(view->host->xen), view->pages,
					  view->count);
	else if (view->pages)
		xenforeignmemory_unmap(view->host->memory, view->pages, view->count);
	view->pages = NULL;
	errno = saved;
}

/* Copy from `done` on, as far as one mapping reaches. Returns how much that was, or -1. */
static ssize_t copy_some(struct chaos_host *host, uint32_t domid, const struct memory_copy *copy,
			 size_t done)
{
	uint64_t address = copy->address + done;
	size_t offset = address % XC_PAGE_SIZE;
	size_t size = MIN(MEMORY_MAP_MAX * XC_PAGE_SIZE - offset, copy->size - done);
	size_t count = howmany(offset + size, XC_PAGE_SIZE);
	cleanup_view struct memory_view view = { 0 };
	char *pages;

	if (copy->to) {
		if (memory_view_open_whole(&view, host, domid, address / XC_PAGE_SIZE, count))
			return -1;
		memcpy(copy->to + done, view.pages + offset, size);
		return size;
	}
	pages = memory_map(host, domid, address / XC_PAGE_SIZE, count, true);
	if (!pages)
		return -1;
	memcpy(pages + offset, copy->from + done, size);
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
