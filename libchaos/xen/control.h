/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding domains, and letting them run or not. Each int is -1 with errno after a failure. */
#ifndef XEN_CONTROL_H
#define XEN_CONTROL_H

#include <stdint.h>
#include <xen/xen.h>
#include <xen/sched.h>

#include "base/host.h"
#include "state/record.h"

struct domain_info {
	uint32_t id;
	char uuid[UUID_SIZE];
	bool is_hvm, is_dying, is_paused, is_running, is_shut_down;
	int shutdown_code; /* one of Xen's SHUTDOWN_ codes, or -1 */
	uint32_t vcpus, online_vcpus;
	uint32_t cpupool;
	uint64_t pages, max_pages, claimed_pages;
	uint64_t shared_pages; /* which it has beside those */
	uint64_t cpu_ns;
};

/* These four return 1 if there is such a domain, and 0 if there is none. */
int domain_get(struct chaos_host *host, uint32_t domid, struct domain_info *info);
/* The record's domain, dying or not. */
int domain_find(struct chaos_host *host, const struct record_facts *facts,
		struct domain_info *info);
/* For these two, one that is dying counts as none. The second looks at every domain. */
int domain_find_alive(struct chaos_host *host, const struct record_facts *facts,
		      struct domain_info *info);
int domain_find_uuid(struct chaos_host *host, const char *uuid, struct domain_info *info);
/* Call `visit` for each domain, by rising id, until it returns nonzero. Returns that, 0 or -1. */
int domain_visit(struct chaos_host *host,
		 int (*visit)(const struct domain_info *info, void *context), void *context);

int domain_pause(struct chaos_host *host, uint32_t domid);
int domain_unpause(struct chaos_host *host, uint32_t domid);
/* Let a suspended guest go on as if it had not been saved. */
int domain_resume(struct chaos_host *host, uint32_t domid);
void domain_stop_logging_writes(struct chaos_host *host, uint32_t domid);
/* It leaves a PVH domain paused, with new ports in the facts. */
int domain_soft_reset(struct chaos_host *host, struct record_facts *facts, uint64_t *store_gfn);
/* As if the guest had done so itself. */
int domain_power_off(struct chaos_host *host, uint32_t domid);
int domain_destroy(struct chaos_host *host, uint32_t domid);
/*
 * The same in two parts. Each returns 1 if the domain is left dying, with nothing but its pages.
 * The second fails with ESRCH for a domain that is not dying.
 */
int domain_kill(struct chaos_host *host, uint32_t domid);
int domain_release_some(struct chaos_host *host, uint32_t domid);

/* Whether the guest has ended, and is not just suspended for a save. */
static inline bool domain_has_ended(const struct record_facts *facts,
				    const struct domain_info *info)
{
	return info->is_shut_down &&
	       !(facts->is_owed_resume && info->shutdown_code == SHUTDOWN_suspend);
}

#endif
