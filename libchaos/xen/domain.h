/* SPDX-License-Identifier: BSD-2-Clause */
/* A bare domain: making one, and finding one again. */
#ifndef XEN_DOMAIN_H
#define XEN_DOMAIN_H

#include "base/system.h"
#include "base/host.h"
#include "state/record.h"

#define PAGES_PER_MIB (MIB / XC_PAGE_SIZE)
#define KIB_PER_PAGE (XC_PAGE_SIZE / 1024)

/* All that is fixed about a domain once it has its memory. */
struct flavour {
	enum config_type type;
	uint32_t memory_mib;
	uint32_t maxmem_mib;
	uint32_t vcpus; /* the config's maxvcpus */
};

struct flavour flavour_of(const struct chaos_config *config);
bool flavour_equal(const struct flavour *a, const struct flavour *b);

/* What Xen has free and has promised to no domain. */
uint64_t unclaimed_pages(const xc_physinfo_t *machine);
/* What a domain takes of the host, with Xen's own structures, and what building some takes. */
uint64_t domain_pages(const struct flavour *flavour);
uint64_t domain_pages_to_build(const struct flavour *flavour, uint32_t count);
/* Refuse a type of guest, or a flavour, that this host cannot build. */
int domain_check_type(struct chaos_host *host, enum config_type type, struct chaos_error *error);
int domain_check_flavour(struct chaos_host *host, const struct flavour *flavour,
			 struct chaos_error *error);

/* Make a paused domain with that UUID, and nothing in it. */
int domain_create(struct chaos_host *host, const struct flavour *flavour, uint32_t grant_frames,
		  const char *uuid, uint32_t *domid, struct chaos_error *error);
/* Give it its vCPUs, ready for memory. That will lie near the CPUs of `home`, unless NULL. */
int domain_configure(struct chaos_host *host, const struct flavour *flavour,
		     const struct config_cpus *home, uint32_t domid, struct chaos_error *error);

/* Keep it from growing past this much. It keeps what it has already. */
int domain_limit_memory(struct chaos_host *host, uint32_t domid, uint32_t mib,
			struct chaos_error *error);
/* Back this much of the memory that a PVH guest has on demand, if it has any. */
int domain_back_memory(struct chaos_host *host, uint32_t domid, uint32_t mib,
		       struct chaos_error *error);

/* Have Xen note which pages a PVH guest writes to. Returns -1 with errno. */
int domain_log_writes(struct chaos_host *host, uint32_t domid, const struct flavour *flavour);

bool domain_has_uuid(const xc_domaininfo_t *info, const char *uuid);
int domain_set_uuid(struct chaos_host *host, uint32_t domid, const char *uuid,
		    struct chaos_error *error);
/* Returns 1 if the record's domain exists, dying or not, 0 if it does not, and -1 with errno. */
int domain_find(struct chaos_host *host, const struct record_facts *facts, xc_domaininfo_t *info);
/* Whether it exists and is not dying. */
bool domain_is_alive(struct chaos_host *host, const struct record_facts *facts);

/* Call `visit` for each domain, by rising id, until it returns nonzero. Returns that, 0 or -1. */
int domain_visit(struct chaos_host *host, int (*visit)(const xc_domaininfo_t *info, void *context),
		 void *context);

#endif
