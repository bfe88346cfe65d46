// SPDX-License-Identifier: BSD-2-Clause
/* Finding which frames of a PVH guest hold its memory. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <xenctrl.h>

#include "xen/control.h"
#include "xen/machine.h"
#include "xen/pages.h"
#include "xen/private.h"

#define BATCH 1024 /* Xen's limit */

struct survey {
	struct chaos_host *host;
	xc_interface *xen;
	uint32_t domid;
	const struct flavour *flavour;
	struct frames *present;
	const struct frames *dirty; /* or NULL */
	bool is_final;
	bool has_runs; /* so that a range needs no list of frames */

	xc_hypercall_buffer_t *buffer;
	xen_pfn_t frames[BATCH];
	uint32_t count;
};

/* Xen leaves out its own pages that the guest has mapped, such as the shared info. */
static int probe_batch(struct survey *survey)
{
	xc_hypercall_buffer_t *buffer = survey->buffer;
	DECLARE_HYPERCALL_BUFFER_ARGUMENT(buffer);
	xen_pfn_t *types = buffer->hbuf;
	uint32_t count = survey->count;
	struct xen_domctl request = { .cmd = XEN_DOMCTL_getpageframeinfo3,
				      .domain = survey->domid,
				      .u.getpageframeinfo3.num = count };

	survey->count = 0;
	machine_give_way(survey->host);
	memcpy(types, survey->frames, count * sizeof(*types));
	set_xen_guest_handle(request.u.getpageframeinfo3.array, buffer);
	if (count && xc_domctl(survey->xen, &request))
		return -1;
	for (uint32_t i = 0; i < count; i++) {
		uint64_t type = types[i] & XEN_DOMCTL_PFINFO_LTAB_MASK;

		frames_set(survey->present, survey->frames[i],
			   type != XEN_DOMCTL_PFINFO_XTAB && type != XEN_DOMCTL_PFINFO_BROKEN);
	}
	return 0;
}

static int probe_later(struct survey *survey, uint64_t frame)
{
	survey->frames[survey->count++] = frame;
	return survey->count == BATCH ? probe_batch(survey) : 0;
}

static int probe_runs(struct survey *survey, struct frame_range range)
{
	for (; range.first < range.end; range.first += SAVE_RUN_PAGES) {
		struct save_run run = { range.first,
					.count = MIN(range.end - range.first, SAVE_RUN_PAGES) };

		if (range.first % BATCH == 0)
			machine_give_way(survey->host);
		if (pages_survey(survey->host, survey->domid, &run))
			return -1;
		for (uint32_t i = 0; i < run.count; i++)
			frames_set(survey->present, run.first + i,
				   run.kinds[i] != SAVE_PAGE_ABSENT);
	}
	return 0;
}

static int probe_range(struct survey *survey, struct frame_range range)
{
	if (survey->has_runs)
		return probe_runs(survey, range);
	for (uint64_t frame = range.first; frame < range.end; frame++)
		if (probe_later(survey, frame))
			return -1;
	return probe_batch(survey);
}

static int probe_layout(struct survey *survey)
{
	for (int part = 0; part < LAYOUT_PARTS; part++)
		if (probe_range(survey, layout_range(survey->flavour, part)))
			return -1;
	return probe_range(survey, layout_identity());
}

static int probe_dirty(struct survey *survey)
{
	const struct frames *dirty = survey->dirty;

	for (uint64_t frame = frames_next(dirty, 0); frame < dirty->limit;
	     frame = frames_next(dirty, frame + 1))
		if (probe_later(survey, frame))
			return -1;
	return probe_batch(survey);
}

/* Returns how many of its pages were not found, or -1. */
static int64_t search(struct survey *survey)
{
	uint64_t owned, spare, promised, found;
	struct domain_info info;

	if (survey->dirty ? probe_dirty(survey) : probe_layout(survey))
		return -1;
	if (survey->dirty && !survey->is_final)
		return 0;
	if (xc_domain_get_pod_target(survey->xen, survey->domid, &owned, &spare, &promised) ||
	    domain_get(survey->host, survey->domid, &info) <= 0)
		return -1;
	owned = info.pages + info.shared_pages - spare;
	if (frames_count(survey->present) != owned &&
	    probe_range(survey, (struct frame_range){ 0, survey->present->limit }))
		return -1;
	found = frames_count(survey->present);
	return survey->is_final && found < owned ? (int64_t)(owned - found) : 0;
}

int survey_memory(struct chaos_host *host, uint32_t domid, const struct flavour *flavour,
		  struct frames *present, const struct frames *dirty, bool is_final,
		  struct chaos_error *error)
{
	DECLARE_HYPERCALL_BUFFER(xen_pfn_t, types);
	struct survey survey = { .host = host,
				 .xen = host->xen,
				 .domid = domid,
				 .flavour = flavour,
				 .present = present,
				 .dirty = dirty,
				 .is_final = is_final,
				 .has_runs = pages_are_supported(host, domid),
				 .buffer = HYPERCALL_BUFFER(types) };
	xen_pfn_t end = 0;
	int64_t missing;

	types = xc_hypercall_buffer_alloc(host->xen, types, BATCH * sizeof(*types));
	missing = types ? search(&survey) : -1;
	xc_hypercall_buffer_free(host->xen, types);
	if (missing < 0 || (missing && xc_domain_nr_gpfns(host->xen, domid, &end)))
		return error_errno(error, "cannot find the guest's memory");
	/* If every frame has been seen, the rest are pages that it has given up and Dom0 still
	 * maps. */
	if (end > present->limit)
		return error_unsupported(error,
					 "the guest has moved memory past frame %#" PRIx64
					 ", where chaos cannot save it",
					 present->limit);
	return 0;
}
