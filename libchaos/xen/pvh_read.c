// SPDX-License-Identifier: BSD-2-Clause
/* Reading a PVH guest into a shell, which may have no memory, its RAM, or a kernel in that too. */
#include <string.h>
#include <sys/mman.h>
#include <xenctrl.h>
#include <xenforeignmemory.h>

#include "format/page_file.h"
#include "xen/machine.h"
#include "xen/pages.h"
#include "xen/private.h"

struct reader {
	struct chaos_host *host;
	const struct incoming *domain;
	uint32_t domid;
	struct frames present;
	struct frames unwritten; /* the shell's own, which may hold what the last owner left */
	char *buffer; /* for pages_fill(), or NULL if the pages must be mapped */
};

static struct frame_range range_of(const struct save_run *run)
{
	return (struct frame_range){ run->first, run->first + run->count };
}

static bool has_absent(const struct save_run *run)
{
	return memchr(run->kinds, SAVE_PAGE_ABSENT, run->count);
}

/* Most runs of a large guest are, and need no look at each frame. */
static bool is_all_zeros(const struct save_run *run)
{
	return run->kinds[0] == SAVE_PAGE_ZERO &&
	       !memcmp(run->kinds, run->kinds + 1, run->count - 1);
}

static bool run_is_valid(const struct reader *reader, const struct stream *stream)
{
	const struct save_run *run = stream->payload;
	size_t size = sizeof(*run);

	if (stream->length < size || !run->count || run->count > SAVE_RUN_PAGES || run->zero ||
	    run->first > reader->present.limit - run->count)
		return false;
	if (is_all_zeros(run))
		return size == stream->length;
	for (uint32_t i = 0; i < run->count; i++) {
		if (run->kinds[i] > (stream->pages ? SAVE_PAGE_FREE : SAVE_PAGE_DATA))
			return false;
		size += run->kinds[i] == SAVE_PAGE_DATA && !stream->pages ? SAVE_PAGE_SIZE : 0;
	}
	return size == stream->length;
}

/* Give the domain the run's frames that it lacks, or take away those that are absent. */
static int adjust(struct reader *reader, const struct save_run *run, bool add)
{
	xc_interface *xen = reader->host->xen;
	xen_pfn_t frames[SAVE_RUN_PAGES];
	size_t count = 0;

	if (add ? frames_has_range(&reader->present, range_of(run)) : !has_absent(run))
		return 0;
	for (uint32_t i = 0; i < run->count; i++) {
		if ((run->kinds[i] != SAVE_PAGE_ABSENT) != add ||
		    frames_has(&reader->present, run->first + i) == add)
			continue;
		frames[count++] = run->first + i;
		frames_set(&reader->present, run->first + i, add);
	}
	if (!count)
		return 0;
	return add ? xc_domain_populate_physmap_exact(xen, reader->domid, count, 0, 0, frames) :
		     xc_domain_decrease_reservation_exact(xen, reader->domid, count, 0, frames);
}

/* Past an odd last MiB, a superpage would use up the room for the pages that are not RAM. */
static bool is_in_ram(const struct flavour *flavour, struct frame_range range)
{
	struct frame_range ram =
		layout_range(flavour, range.first < HOLE_END / SAVE_PAGE_SIZE ? LAYOUT_LOW_RAM :
										LAYOUT_HIGH_RAM);

	return range.end <= ram.end;
}

/*
 * Where a baked image has most of 2 MiB, start with all of it as one page, which is much quicker to
 * add, to share and to run on. What the image lacks is then taken away as from any shell.
 */
static void add_superpage(struct reader *reader, const struct save_run *run)
{
	const struct frame_range range = { run->first, run->first + SUPERPAGE_PAGES };
	xen_pfn_t frame = run->first;
	uint32_t count = 0;

	for (uint32_t i = 0; i < run->count; i++)
		count += run->kinds[i] != SAVE_PAGE_ABSENT;
	if (frame % SUPERPAGE_PAGES || count < SAVE_RUN_PAGES * 3 / 4 ||
	    !is_in_ram(reader->domain->flavour, range))
		return;
	for (uint64_t at = range.first; at < range.end; at++)
		if (frames_has(&reader->present, at))
			return;
	if (xc_domain_populate_physmap(reader->host->xen, reader->domid, 1, SUPERPAGE_ORDER, 0,
				       &frame) != 1)
		return;
	frames_add_range(&reader->present, range);
	frames_add_range(&reader->unwritten, range);
}

/* The pages with data are mapped first, as the file can then be read straight into them. */
static int map_and_read(struct reader *reader, const struct save_run *run, struct page_file *file)
{
	xen_pfn_t frames[SAVE_RUN_PAGES];
	size_t count = 0, with_data;
	char *pages;
	int result;

	for (uint32_t i = 0; i < run->count; i++)
		if (run->kinds[i] == SAVE_PAGE_DATA)
			frames[count++] = run->first + i;
	with_data = count;
	for (uint32_t i = 0; i < run->count; i++)
		if (run->kinds[i] == SAVE_PAGE_ZERO)
			frames[count++] = run->first + i;
	if (!count)
		return page_file_get(file, run, NULL);
	pages = xenforeignmemory_map(reader->host->memory, reader->domid, PROT_READ | PROT_WRITE,
				     count, frames, NULL);
	if (!pages)
		return -1;
	memset(pages + with_data * SAVE_PAGE_SIZE, 0, (count - with_data) * SAVE_PAGE_SIZE);
	result = page_file_get(file, run, pages);
	return xenforeignmemory_unmap(reader->host->memory, pages, count) ?: result;
}

static int fill_from_file(struct reader *reader, const struct save_run *run, struct page_file *file)
{
	if (!reader->buffer)
		return map_and_read(reader, run, file);
	return page_file_get(file, run, reader->buffer) ?:
		       pages_fill(reader->host, reader->domid, run, reader->buffer);
}

/* xenstored already uses the ring of a shell that has a kernel. */
static bool is_in_use(const struct reader *reader, uint64_t frame)
{
	return reader->domain->is_loaded && frame == reader->domain->loader->store_gfn;
}

static int map_and_copy(struct reader *reader, const struct save_run *run, const char *data)
{
	xen_pfn_t frames[SAVE_RUN_PAGES];
	size_t count = 0;
	char *pages;

	for (uint32_t i = 0; i < run->count; i++)
		if (run->kinds[i] == SAVE_PAGE_ZERO || run->kinds[i] == SAVE_PAGE_DATA)
			frames[count++] = run->first + i;
	if (!count)
		return 0;
	pages = xenforeignmemory_map(reader->host->memory, reader->domid, PROT_READ | PROT_WRITE,
				     count, frames, NULL);
	if (!pages)
		return -1;
	for (size_t i = 0; i < count; i++) {
		bool has_data = run->kinds[frames[i] - run->first] == SAVE_PAGE_DATA;
		char *page = pages + i * SAVE_PAGE_SIZE;

		if (has_data && !is_in_use(reader, frames[i]))
			memcpy(page, data, SAVE_PAGE_SIZE);
		else if (!is_in_use(reader, frames[i]))
			memset(page, 0, SAVE_PAGE_SIZE);
		data += has_data ? SAVE_PAGE_SIZE : 0;
	}
	return xenforeignmemory_unmap(reader->host->memory, pages, count);
}

static int fill(struct reader *reader, const struct save_run *run, const char *data)
{
	uint64_t ring = reader->domain->loader->store_gfn;
	struct save_run wanted = *run;
	char *to = reader->buffer;

	if (!reader->buffer)
		return map_and_copy(reader, run, data);
	if (ring - run->first < run->count && is_in_use(reader, ring))
		wanted.kinds[ring - run->first] = SAVE_PAGE_ABSENT;
	for (uint32_t i = is_all_zeros(run) ? run->count : 0; i < run->count; i++) {
		if (wanted.kinds[i] == SAVE_PAGE_DATA)
			to = mempcpy(to, data, SAVE_PAGE_SIZE);
		data += run->kinds[i] == SAVE_PAGE_DATA ? SAVE_PAGE_SIZE : 0;
	}
	return pages_fill(reader->host, reader->domid, &wanted, reader->buffer);
}

/*
 * Xen clears only the pages of a domain that dies. One that the guest gave up during a live
 * migration would pass to another guest with what an earlier round brought.
 */
static int clear_absent(struct reader *reader, const struct save_run *run)
{
	struct save_run zeros = { .first = run->first, .count = run->count };

	if (!has_absent(run))
		return 0;
	for (uint32_t i = 0; i < run->count; i++) {
		bool is_written = frames_has(&reader->present, run->first + i) &&
				  !frames_has(&reader->unwritten, run->first + i);

		zeros.kinds[i] = run->kinds[i] == SAVE_PAGE_ABSENT && is_written ? SAVE_PAGE_ZERO :
										   SAVE_PAGE_ABSENT;
	}
	return fill(reader, &zeros, "");
}

static int read_run(struct reader *reader, const struct stream *stream, struct chaos_error *error)
{
	const struct save_run *run = stream->payload;

	if (!run_is_valid(reader, stream))
		return stream_refuse(stream, error);
	if (!is_all_zeros(run) || run->first % SUPERPAGE_PAGES == 0)
		machine_give_way(reader->host);
	if (stream->pages)
		add_superpage(reader, run);
	if (clear_absent(reader, run) || adjust(reader, run, false))
		return error_errno(error, "cannot take memory from the domain");
	if (!stream->pages &&
	    reader->domain->make_room(reader->host, reader->domain->flavour, error))
		return -1;
	if (adjust(reader, run, true))
		return error_set(error, CHAOS_ERROR_NO_MEMORY,
				 "not enough host memory, or the guest has more than its maxmem");
	if (stream->pages && fill_from_file(reader, run, stream->pages))
		return error_errno(error, "cannot read the guest's pages");
	if (!stream->pages && fill(reader, run, (const char *)(run + 1)))
		return error_errno(error, "cannot write the guest's memory");
	frames_remove_range(&reader->unwritten, range_of(run));
	return 0;
}

/* A release that builds guests differently has frames in its shells that an older file lacks. */
static int remove_unwritten(struct reader *reader)
{
	for (xen_pfn_t frame = frames_next(&reader->unwritten, 0); frame < reader->unwritten.limit;
	     frame = frames_next(&reader->unwritten, frame + 1))
		if (xc_domain_decrease_reservation_exact(reader->host->xen, reader->domid, 1, 0,
							 &frame))
			return -1;
	return 0;
}

static int read_all(struct reader *reader, struct stream *stream, struct chaos_error *error)
{
	do {
		if (stream_get(stream, error) ||
		    (stream->type == SAVE_PAGES && read_run(reader, stream, error)))
			return -1;
	} while (stream->type == SAVE_PAGES);
	if (stream->type != SAVE_STATE)
		return stream_refuse(stream, error);
	if (remove_unwritten(reader))
		return error_errno(error, "cannot take memory from the domain");
	if (pvh_read_state(reader->domain, stream, error))
		return -1;
	return stream_expect(stream, SAVE_END, error);
}

int pvh_read(const struct incoming *domain, struct stream *stream, struct chaos_error *error)
{
	struct reader reader = { .host = domain->host,
				 .domain = domain,
				 .domid = domain->facts->domid };
	int parts = domain->is_loaded ? LAYOUT_PARTS : domain->loader->builder ? LAYOUT_ACPI : 0;
	const struct flavour *flavour = domain->flavour;
	bool can_fill = pages_are_supported(reader.host, reader.domid);
	int result;

	reader.buffer = can_fill ? pages_buffer_new(reader.host) : NULL;
	if ((can_fill && !reader.buffer) || frames_init(&reader.present, frames_limit(flavour)) ||
	    frames_init(&reader.unwritten, layout_range(flavour, LAYOUT_HIGH_RAM).end)) {
		result = error_no_memory(error);
	} else {
		for (int part = 0; part < parts; part++) {
			frames_add_range(&reader.present, layout_range(flavour, part));
			frames_add_range(&reader.unwritten, layout_range(flavour, part));
		}
		result = read_all(&reader, stream, error);
	}
	pages_buffer_free(reader.host, reader.buffer);
	free(reader.unwritten.words);
	free(reader.present.words);
	return result;
}
