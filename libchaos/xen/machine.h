/* SPDX-License-Identifier: BSD-2-Clause */
/* Reaching Xen, and what it says of the host as a whole. */
#ifndef XEN_MACHINE_H
#define XEN_MACHINE_H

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
/* An operation of the noxs hypercall, which may change the request. Returns its result, or -1. */
int machine_call(struct chaos_host *host, unsigned int operation, void *request, size_t size);
/* Between the steps of long work: let any other process run, and any guest that is booting. */
void machine_give_way(struct chaos_host *host);
/* Whether Xen was booted with this option, such as "dom0_mem=". In doubt, it was. */
bool machine_has_option(struct chaos_host *host, const char *option);
/* The most frames that Dom0's grant table may have, or 0 if Xen does not say. */
uint32_t machine_grant_frames(struct chaos_host *host);

/* For Xen's libraries. It prints nothing, and keeps each thread's first complaint. */
extern struct xentoollog_logger xen_logger;
void xen_complaint_clear(void);
/* The complaint since it was last cleared, without its place in Xen's source. */
const char *xen_complaint(void);

/* info.c: the host's facts, as chaos_info_read() gives them. */
#define FACTS_MAX 48

struct chaos_info {
	struct fact {
		const char *name;
		char *text;
		int64_t number; /* or -1 */
	} facts[FACTS_MAX];
	uint32_t count;
	bool is_short; /* of memory */
};

struct chaos_info *info_read(struct chaos_host *host, struct chaos_error *error);
void info_free(struct chaos_info *info);

#endif
