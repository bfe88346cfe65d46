// SPDX-License-Identifier: BSD-2-Clause
#include "xen/pages.h"

#include <string.h>
#include <xencall.h>
#include <xenctrl.h>

#include "noxs_memory.h"
#include "xen/machine.h"

_Static_assert(SAVE_RUN_PAGES == NOXS_FRAMES_MAX && SAVE_PAGE_ABSENT == NOXS_FRAME_ABSENT &&
		       SAVE_PAGE_ZERO == NOXS_FRAME_ZERO && SAVE_PAGE_DATA == NOXS_FRAME_DATA,
	       "Xen's kinds are a run's");

static int call(struct chaos_host *host, unsigned int operation, uint32_t domid,
		struct save_run *run, const char *buffer)
{
	struct noxs_op_frames request = { .domid = domid,
					  .count = run->count,
					  .first = run->first,
					  .buffer = (uintptr_t)buffer };

	memcpy(request.kinds, run->kinds, sizeof(request.kinds));
	if (machine_call(host, operation, &request, sizeof(request)))
		return -1;
	memcpy(run->kinds, request.kinds, sizeof(request.kinds));
	return 0;
}

bool pages_are_supported(struct chaos_host *host, uint32_t domid)
{
	return !pages_survey(host, domid, &(struct save_run){ 0 });
}

char *pages_buffer_new(struct chaos_host *host)
{
	return xencall_alloc_buffer_pages(xc_interface_xcall_handle(host->xen), SAVE_RUN_PAGES);
}

void pages_buffer_free(struct chaos_host *host, char *buffer)
{
	if (buffer)
		xencall_free_buffer_pages(xc_interface_xcall_handle(host->xen), buffer,
					  SAVE_RUN_PAGES);
}

int pages_survey(struct chaos_host *host, uint32_t domid, struct save_run *run)
{
	return call(host, NOXS_OP_SURVEY, domid, run, NULL);
}

int pages_fetch(struct chaos_host *host, uint32_t domid, struct save_run *run, char *buffer)
{
	return call(host, NOXS_OP_FETCH, domid, run, buffer);
}

int pages_fill(struct chaos_host *host, uint32_t domid, const struct save_run *run,
	       const char *buffer)
{
	struct save_run copy = *run;

	return call(host, NOXS_OP_FILL, domid, &copy, buffer);
}
