// SPDX-License-Identifier: BSD-2-Clause
/* Writing a PVH guest's memory: once, or in rounds while it runs and a last one when it does not.
 */
#include <string.h>
#include <xenctrl.h>
#include <xen/hvm/params.h>

#include "format/page_file.h"
#include "xen/machine.h"
#include "xen/pages.h"
#include "xen/private.h"

#define LIVE_ROUNDS_MAX 8
#define FEW_PAGES 64 /* to send while the guest waits */
#define RUN_BYTES (SAVE_RUN_PAGES * (size_t)SAVE_PAGE_SIZE)

_Static_assert(SAVE_RUN_PAGES <= MEMORY_MAP_MAX, "a run is read at once");

struct writer {
	const struct outgoing *domain;
	struct chaos_host *host;
	uint32_t domid;
	struct frames present;
	struct frames told; /* those that the reader takes to be present */
	struct frames due;
	uint64_t rings[2]; /* which a restored guest gets empty */
	bool is_surveyed;
	bool is_suspended;
	bool can_fetch; /* so that `copy` is for pages_fetch(), and nothing is mapped */
	char *copy; /* of a run, as the guest or a back end may be writing to it */
};

static bool is_marked_free(const struct page_file *file, const char *page)
{
	const size_t word = sizeof(file->free_mark);

	return file && file->free_mark && !memcmp(page, &file->free_mark, word) &&
	       !memcmp(page, page + word, SAVE_PAGE_SIZE - word);
}

/* What pages_fetch() does, for another Xen. */
static int copy_by_mapping(struct writer *writer, struct save_run *run)
{
	static const char zeros[SAVE_PAGE_SIZE];
	cleanup_view struct memory_view view = { 0 };
	uint64_t first = frames_next(&writer->present, run->first), end = run->first + run->count;
	char *to = writer->copy;

	if (first >= end || first >= writer->present.limit)
		return 0;
	while (!frames_has(&writer->present, end - 1))
		end--;
	if (memory_view_open(&view, writer->host, writer->domid, first, end - first))
		return -1;
	for (size_t i = 0; i < view.count; i++) {
		const char *page = view.pages + i * SAVE_PAGE_SIZE;
		uint8_t *kind = &run->kinds[first + i - run->first];

		if (!frames_has(&writer->present, first + i) || view.is_missing[i])
			continue;
		*kind = memcmp(page, zeros, sizeof(zeros)) != 0 ? SAVE_PAGE_DATA : SAVE_PAGE_ZERO;
		if (*kind == SAVE_PAGE_DATA)
			to = mempcpy(to, page, SAVE_PAGE_SIZE);
	}
	return 0;
}

/* For a frame that was found to hold data. */
static enum save_page_kind kind_of(const struct writer *writer, uint64_t frame, const char *page)
{
	if (frame == writer->rings[0] || frame == writer->rings[1])
		return SAVE_PAGE_ZERO;
	return is_marked_free(writer->domain->stream->pages, page) ? SAVE_PAGE_FREE :
								     SAVE_PAGE_DATA;
}

/* Fill in the run's kinds and the copy. Returns the copy's size, or -1. */
static ssize_t copy_run(struct writer *writer, struct save_run *run)
{
	const char *from = writer->copy;
	char *to = writer->copy;

	if (writer->can_fetch ? pages_fetch(writer->host, writer->domid, run, writer->copy) :
				copy_by_mapping(writer, run))
		return -1;
	for (uint32_t i = 0; i < run->count; i++) {
		uint8_t found = run->kinds[i];

		/* A guest that runs may just have taken it, or given it up. */
		if (!frames_has(&writer->present, run->first + i)) {
			run->kinds[i] = SAVE_PAGE_ABSENT;
		} else if (found == SAVE_PAGE_ABSENT && writer->is_suspended) {
			errno = EINVAL;
			return -1;
		} else if (found == SAVE_PAGE_DATA) {
			run->kinds[i] = kind_of(writer, run->first + i, from);
		}
		if (run->kinds[i] == SAVE_PAGE_DATA && to != from)
			memcpy(to, from, SAVE_PAGE_SIZE);
		to += run->kinds[i] == SAVE_PAGE_DATA ? SAVE_PAGE_SIZE : 0;
		from += found == SAVE_PAGE_DATA ? SAVE_PAGE_SIZE : 0;
	}
	return to - writer->copy;
}

static int write_due(struct writer *writer, struct chaos_error *error)
{
	struct stream *stream = writer->domain->stream;
	struct frames *due = &writer->due;

	stream->total = stream->done + frames_count(due) * SAVE_PAGE_SIZE;
	for (uint64_t first = frames_next(due, 0); first < due->limit;
	     first = frames_next(due, first)) {
		struct save_run run = { .first = first };
		ssize_t size;

		while (run.count < SAVE_RUN_PAGES && frames_has(due, first + run.count))
			frames_set(due, first + run.count++, false);
		machine_give_way(writer->host);
		size = copy_run(writer, &run);
		if (size < 0)
			return error_errno(error, "cannot read the guest's memory");
		for (uint32_t i = 0; i < run.count; i++)
			frames_set(&writer->told, first + i, run.kinds[i] != SAVE_PAGE_ABSENT);
		stream->done += run.count * (uint64_t)SAVE_PAGE_SIZE;
		if (stream->pages && page_file_put(stream->pages, &run, writer->copy))
			return error_errno(error, "cannot write to %s", stream->noun);
		if (stream_put(stream, SAVE_PAGES, &run, sizeof(run), writer->copy,
			       stream->pages ? 0 : size, error) ||
		    stream_report(stream, error))
			return -1;
	}
	return 0;
}

/* Look at the guest anew, and write what is due and whatever has come or gone. */
static int write_round(struct writer *writer, struct chaos_error *error)
{
	if (survey_memory(writer->host, writer->domid, &writer->domain->flavour, &writer->present,
			  writer->is_surveyed ? &writer->due : NULL, writer->is_suspended, error))
		return -1;
	writer->is_surveyed = true;
	for (uint64_t at = 0; at < writer->due.limit / 64; at++) {
		uint64_t changed = writer->present.words[at] ^ writer->told.words[at];

		if (changed)
			writer->due.words[at] |= changed;
	}
	return write_due(writer, error);
}

/* Make due what the guest has written to since the last call. */
static int take_dirty(struct writer *writer, struct chaos_error *error)
{
	xc_interface *xen = writer->host->xen;
	size_t size = writer->due.limit / 8;
	DECLARE_HYPERCALL_BUFFER(uint64_t, log);
	long long count = -1;

	log = xc_hypercall_buffer_alloc(xen, log, size);
	if (log)
		count = xc_logdirty_control(
			xen, writer->domid, XEN_DOMCTL_SHADOW_OP_CLEAN, HYPERCALL_BUFFER(log),
			writer->due.limit,
			writer->is_suspended ? XEN_DOMCTL_SHADOW_LOGDIRTY_FINAL : 0, NULL);
	for (size_t at = 0; count > 0 && at < size / sizeof(*log); at++)
		if (log[at])
			writer->due.words[at] |= log[at];
	xc_hypercall_buffer_free(xen, log);
	if (count != (long long)writer->due.limit)
		return error_errno(error, "cannot learn what the guest has written to");
	return 0;
}

/* Stop when little is left, or when the guest writes as fast as this copies. */
static int write_live(struct writer *writer, struct chaos_error *error)
{
	const struct outgoing *domain = writer->domain;
	uint64_t before = UINT64_MAX;

	if (domain_log_writes(writer->host, writer->domid, &writer->domain->flavour))
		return error_errno(error, "Xen cannot log the guest's writes");
	for (int round = 0; round < LIVE_ROUNDS_MAX; round++) {
		uint64_t left = frames_count(&writer->due);

		if (round && (left <= FEW_PAGES || left >= before))
			break;
		before = left;
		if (write_round(writer, error) || domain->await_reader(domain->context, error) ||
		    take_dirty(writer, error))
			return -1;
	}
	return 0;
}

static int write_all(struct writer *writer, struct chaos_error *error)
{
	const struct outgoing *domain = writer->domain;

	/* The reader may start with any RAM or none, so it is told of each frame. */
	for (int part = 0; part < LAYOUT_PARTS; part++)
		frames_add_range(&writer->due, layout_range(&writer->domain->flavour, part));
	if ((domain->await_reader && write_live(writer, error)) ||
	    domain->suspend(domain->context, error))
		return -1;
	writer->is_suspended = true;
	if ((domain->await_reader && take_dirty(writer, error)) || write_round(writer, error))
		return -1;
	return pvh_write_state(writer->host, writer->domid, domain->stream, error);
}

int pvh_write(const struct outgoing *domain, struct chaos_error *error)
{
	struct writer writer = { .domain = domain,
				 .host = domain->host,
				 .domid = domain->record->facts.domid };
	xc_interface *xen = writer.host->xen;
	uint64_t limit = frames_limit(&domain->flavour);
	xen_pfn_t end;
	int result;

	writer.can_fetch = pages_are_supported(writer.host, writer.domid);
	writer.copy = writer.can_fetch ? pages_buffer_new(writer.host) : malloc(RUN_BYTES);
	if (!xc_domain_nr_gpfns(xen, writer.domid, &end) && end < limit)
		limit = end;
	if (!writer.copy || frames_init(&writer.present, limit) ||
	    frames_init(&writer.told, limit) || frames_init(&writer.due, limit) ||
	    xc_hvm_param_get(xen, writer.domid, HVM_PARAM_STORE_PFN, &writer.rings[0]) ||
	    xc_hvm_param_get(xen, writer.domid, HVM_PARAM_CONSOLE_PFN, &writer.rings[1]))
		result = error_errno(error, "cannot start on the guest's memory");
	else
		result = write_all(&writer, error);
	free(writer.due.words);
	free(writer.told.words);
	free(writer.present.words);
	if (writer.can_fetch)
		pages_buffer_free(writer.host, writer.copy);
	else
		free(writer.copy);
	return result;
}
