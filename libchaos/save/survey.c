// SPDX-License-Identifier: BSD-2-Clause
#include "save/survey.h"

#include <inttypes.h>

#include "base/error.h"

#define BATCH 1024 /* Xen's limit */

struct survey {
	xc_interface *xen;
	uint32_t domid;
	struct frames *present;
	xc_hypercall_buffer_t *buffer;
	uint64_t found;
};

/* Xen leaves out its own pages that the guest has mapped, such as the shared info. */
static int probe(struct survey *survey, struct frame_range range)
{
	xc_hypercall_buffer_t *buffer = survey->buffer;
	DECLARE_HYPERCALL_BUFFER_ARGUMENT(buffer);
	xen_pfn_t *types = buffer->hbuf;

	for (uint64_t first = range.first; first < range.end; first += BATCH) {
		uint64_t count = range.end - first < BATCH ? range.end - first : BATCH;
		struct xen_domctl request = { .cmd = XEN_DOMCTL_getpageframeinfo3,
					      .domain = survey->domid,
					      .u.getpageframeinfo3.num = count };

		for (uint64_t i = 0; i < count; i++)
			types[i] = first + i;
		set_xen_guest_handle(request.u.getpageframeinfo3.array, buffer);
		if (xc_domctl(survey->xen, &request))
			return -1;
		for (uint64_t i = 0; i < count; i++) {
			uint64_t type = types[i] & XEN_DOMCTL_PFINFO_LTAB_MASK;
			bool is_there =
				type != XEN_DOMCTL_PFINFO_XTAB && type != XEN_DOMCTL_PFINFO_BROKEN;

			frames_set(survey->present, first + i, is_there);
			/* The set may end below the layout, if the guest has grown since it was
			 * made. */
			survey->found += frames_has(survey->present, first + i);
		}
	}
	return 0;
}

/* Returns how many of its pages were not found, or -1. */
static int64_t search(struct survey *survey, const struct flavour *flavour, bool is_final)
{
	uint64_t limit = survey->present->limit, owned, spare, promised;

	for (int part = 0; part < LAYOUT_PARTS; part++)
		if (probe(survey, layout_range(flavour, part)))
			return -1;
	if (probe(survey, layout_identity()))
		return -1;
	if (!is_final)
		return 0;
	if (xc_domain_get_pod_target(survey->xen, survey->domid, &owned, &spare, &promised))
		return -1;
	owned -= spare;
	if (survey->found < owned) {
		survey->found = 0;
		if (probe(survey, (struct frame_range){ 0, limit }))
			return -1;
	}
	return survey->found < owned ? (int64_t)(owned - survey->found) : 0;
}

int survey_memory(struct chaos_host *host, uint32_t domid, const struct flavour *flavour,
		  struct frames *present, bool is_final, struct chaos_error *error)
{
	DECLARE_HYPERCALL_BUFFER(xen_pfn_t, types);
	struct survey survey = { host->xen, domid, present, HYPERCALL_BUFFER(types), 0 };
	xen_pfn_t end = 0;
	int64_t missing;

	types = xc_hypercall_buffer_alloc(host->xen, types, BATCH * sizeof(*types));
	missing = types ? search(&survey, flavour, is_final) : -1;
	xc_hypercall_buffer_free(host->xen, types);
	if (missing < 0 || (missing && xc_domain_nr_gpfns(host->xen, domid, &end)))
		return error_errno(error, "cannot find the guest's memory");
	/* If every frame has been seen, the rest are pages that it has given up and Dom0 still
	 * maps. */
	if (end > present->limit)
		return error_set(error, CHAOS_ERROR_UNSUPPORTED,
				 "the guest has moved memory past frame %#" PRIx64
				 ", where chaos cannot save it",
				 present->limit);
	return 0;
}
