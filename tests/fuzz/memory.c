// SPDX-License-Identifier: BSD-2-Clause
#include "memory.h"

#include <errno.h>
#include <xenctrl.h>
#include <xenforeignmemory.h>
#include <xxhash.h>

#include "xen/machine.h"
#include "xen/pages.h"

#define FRAMES_PER_MIB (MIB / SAVE_PAGE_SIZE)
/* As docs/internals/formats.md has it. */
#define FRAME_LIMIT(maxmem_mib) ((8192 + 2 * (maxmem_mib)) * FRAMES_PER_MIB)

struct frame {
	uint64_t has, wanted; /* a digest, or 0 for no memory */
	bool is_listed;
};

static struct frame frames[FRAME_LIMIT(MEMORY_MAX_MIB)];
/* The frames that are not all zeros, as there are too many to look at each. */
static uint32_t listed[COUNT_OF(frames)];
static size_t listed_count;
static uint64_t limit, pages_left, removals;
static bool xen_is_stock;

static uint8_t stale_page[SAVE_PAGE_SIZE];
static uint64_t stale, zeros;

static xen_pfn_t mapped[SAVE_RUN_PAGES];
static size_t mapped_count;

static uint64_t digest(const void *page)
{
	return XXH3_64bits(page, SAVE_PAGE_SIZE) | 1;
}

static struct frame *frame_at(uint64_t number)
{
	check(number < limit);
	if (!frames[number].is_listed)
		listed[listed_count++] = number;
	frames[number].is_listed = true;
	return &frames[number];
}

static void add(uint64_t number)
{
	struct frame *frame = frame_at(number);

	check(!frame->has);
	frame->has = stale;
	pages_left--;
}

void memory_choose_xen(bool is_stock)
{
	xen_is_stock = is_stock;
}

void memory_reset(const struct flavour *flavour, int parts)
{
	if (!stale) {
		zeros = digest(stale_page);
		for (size_t i = 0; i < sizeof(stale_page); i++)
			stale_page[i] = i % 251;
		stale = digest(stale_page);
	}
	check(!mapped_count && flavour->maxmem_mib <= MEMORY_MAX_MIB);
	while (listed_count)
		frames[listed[--listed_count]] = (struct frame){ 0 };
	removals = 0;
	limit = FRAME_LIMIT(flavour->maxmem_mib);
	pages_left = (flavour->maxmem_mib + 1) * FRAMES_PER_MIB;
	for (int part = 0; part < parts; part++)
		for (struct frame_range range = layout_range(flavour, part);
		     range.first < range.end; range.first++)
			add(range.first);
}

STAND_IN(xc_domain_populate_physmap_exact);
int __wrap_xc_domain_populate_physmap_exact(xc_interface *xen UNUSED, uint32_t domid UNUSED,
					    unsigned long count, unsigned int order,
					    unsigned int flags UNUSED, xen_pfn_t *numbers)
{
	check(!order);
	errno = ENOMEM;
	if (count > pages_left || fault())
		return -1;
	for (size_t i = 0; i < count; i++)
		add(numbers[i]);
	return 0;
}

STAND_IN(xc_domain_decrease_reservation_exact);
int __wrap_xc_domain_decrease_reservation_exact(xc_interface *xen UNUSED, uint32_t domid UNUSED,
						unsigned long count, unsigned int order,
						xen_pfn_t *numbers)
{
	check(!order);
	/* There can be one for each frame, which would put the later steps out of reach. */
	if (removals++ < 4 && fault())
		return -1;
	for (size_t i = 0; i < count; i++) {
		struct frame *frame = frame_at(numbers[i]);

		/* Xen hands a live domain's pages to the next one as they are. */
		check(frame->has == stale || frame->has == zeros);
		frame->has = 0;
		pages_left++;
	}
	return 0;
}

STAND_IN(xenforeignmemory_map);
void *__wrap_xenforeignmemory_map(xenforeignmemory_handle *handle UNUSED, uint32_t domid UNUSED,
				  int protection UNUSED, size_t count, const xen_pfn_t numbers[],
				  int errors[] UNUSED)
{
	uint8_t *pages;

	check(!mapped_count && count && count <= COUNT_OF(mapped));
	if (fault())
		return NULL;
	pages = malloc(count * SAVE_PAGE_SIZE);
	check(pages);
	for (; mapped_count < count; mapped_count++) {
		mapped[mapped_count] = numbers[mapped_count];
		check(frame_at(numbers[mapped_count])->has);
		memcpy(pages + mapped_count * SAVE_PAGE_SIZE, stale_page, SAVE_PAGE_SIZE);
	}
	return pages;
}

STAND_IN(xenforeignmemory_unmap);
int __wrap_xenforeignmemory_unmap(xenforeignmemory_handle *handle UNUSED, void *pages, size_t count)
{
	check(count == mapped_count);
	for (size_t i = 0; i < count; i++)
		frame_at(mapped[i])->has = digest((uint8_t *)pages + i * SAVE_PAGE_SIZE);
	mapped_count = 0;
	free(pages);
	return 0;
}

STAND_IN(machine_give_way);
void __wrap_machine_give_way(struct chaos_host *host UNUSED)
{
}

STAND_IN(pages_are_supported);
bool __wrap_pages_are_supported(struct chaos_host *host UNUSED, uint32_t domid UNUSED)
{
	return !xen_is_stock;
}

STAND_IN(pages_buffer_new);
char *__wrap_pages_buffer_new(struct chaos_host *host UNUSED)
{
	return fault() ? NULL : malloc(SAVE_RUN_PAGES * (size_t)SAVE_PAGE_SIZE);
}

STAND_IN(pages_buffer_free);
void __wrap_pages_buffer_free(struct chaos_host *host UNUSED, char *buffer)
{
	free(buffer);
}

STAND_IN(pages_fill);
int __wrap_pages_fill(struct chaos_host *host UNUSED, uint32_t domid UNUSED,
		      const struct save_run *run, const char *buffer)
{
	if (fault())
		return -1;
	for (uint32_t i = 0; i < run->count; i++) {
		if (run->kinds[i] != SAVE_PAGE_ZERO && run->kinds[i] != SAVE_PAGE_DATA)
			continue;
		check(frame_at(run->first + i)->has);
		frames[run->first + i].has =
			run->kinds[i] == SAVE_PAGE_DATA ? digest(buffer) : zeros;
		buffer += run->kinds[i] == SAVE_PAGE_DATA ? SAVE_PAGE_SIZE : 0;
	}
	return 0;
}

static void want_run(struct bytes payload, uint64_t in_use)
{
	uint8_t page[SAVE_PAGE_SIZE];
	struct save_run run;

	check(payload.size >= sizeof(run));
	take(&payload, &run, sizeof(run));
	check(run.count && run.count <= SAVE_RUN_PAGES && !run.zero);
	for (uint32_t i = 0; i < run.count; i++) {
		struct frame *frame = frame_at(run.first + i);

		check(run.kinds[i] <= SAVE_PAGE_DATA);
		frame->wanted = run.kinds[i] == SAVE_PAGE_ZERO ? zeros : 0;
		if (run.kinds[i] == SAVE_PAGE_DATA) {
			check(payload.size >= sizeof(page));
			take(&payload, page, sizeof(page));
			frame->wanted = digest(page);
		}
		if (frame->wanted && in_use && run.first + i == in_use)
			frame->wanted = stale;
	}
	check(!payload.size);
}

void memory_check(struct records *records, uint64_t in_use)
{
	for (; records->type == SAVE_PAGES; records_next(records))
		want_run(records->payload, in_use);
	for (size_t i = 0; i < listed_count; i++)
		check(frames[listed[i]].has == frames[listed[i]].wanted);
}
