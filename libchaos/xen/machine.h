/* SPDX-License-Identifier: BSD-2-Clause */
/* Reaching Xen, and what it says of the host as a whole. */
#ifndef XEN_MACHINE_H
#define XEN_MACHINE_H

#include <stdbool.h>

#include "base/host.h"

struct machine {
	uint64_t total_pages;
	uint64_t free_pages; /* and promised to no domain */
	bool runs_pvh;
};

/* Close it also after a failure. */
int machine_open(struct chaos_host *host, struct chaos_error *error);
void machine_close(struct chaos_host *host);

/* Returns -1 with errno. */
int machine_read(struct chaos_host *host, struct machine *machine);
/* The major number is in the high 16 bits. */
int machine_version(struct chaos_host *host);
bool machine_has_noxs(struct chaos_host *host);
/* Whether Xen was booted with this option, such as "dom0_mem=". In doubt, it was. */
bool machine_has_option(struct chaos_host *host, const char *option);
/* The most frames that Dom0's grant table may have, or 0 if Xen does not say. */
uint32_t machine_grant_frames(struct chaos_host *host);

#endif
