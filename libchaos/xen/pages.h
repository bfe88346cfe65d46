/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Runs of a PVH domain's pages, which chaos's Xen reads and writes without a mapping. Each int is
 * -1 with errno after a failure.
 */
#ifndef XEN_PAGES_H
#define XEN_PAGES_H

#include "base/host.h"
#include "format/save.h"

bool pages_are_supported(struct chaos_host *host, uint32_t domid);

/* Room for a run's data, which Xen can reach. Or NULL. */
char *pages_buffer_new(struct chaos_host *host);
/* It takes NULL. */
void pages_buffer_free(struct chaos_host *host, char *buffer);

/* Fill in the run's kinds. Each frame that has memory counts as SAVE_PAGE_DATA. */
int pages_survey(struct chaos_host *host, uint32_t domid, struct save_run *run);
/* Fill in its true kinds, and copy its pages of data to the buffer. */
int pages_fetch(struct chaos_host *host, uint32_t domid, struct save_run *run, char *buffer);
/* Write its pages of zeros and of data, to a domain that has never run. */
int pages_fill(struct chaos_host *host, uint32_t domid, const struct save_run *run,
	       const char *buffer);

#endif
