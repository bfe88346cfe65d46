/* SPDX-License-Identifier: BSD-2-Clause */
/* A bare domain: making one, and finding one again. */
#ifndef DOMAIN_DOMAIN_H
#define DOMAIN_DOMAIN_H

#include "host.h"
#include "state/record.h"

/* All that is fixed about a domain once it has its memory. */
struct flavour {
	enum config_type type;
	uint32_t memory_mib;
	uint32_t maxmem_mib;
	uint32_t vcpus; /* the config's maxvcpus */
};

struct flavour flavour_of(const struct chaos_config *config);
bool flavour_equal(const struct flavour *a, const struct flavour *b);

/* Refuse a flavour that cannot be built, or `count` domains of it that Xen has no room for. */
int domain_check_room(struct chaos_host *host, const struct flavour *flavour, uint32_t count,
		      struct chaos_error *error);

/* Make a paused domain with that UUID, and nothing in it. */
int domain_create(struct chaos_host *host, const struct flavour *flavour, const char *uuid,
		  uint32_t *domid, struct chaos_error *error);
/* Give it its vCPUs and its limits, ready for memory. */
int domain_configure(struct chaos_host *host, const struct flavour *flavour, uint32_t domid,
		     struct chaos_error *error);
int domain_pin(struct chaos_host *host, const struct chaos_config *config, uint32_t domid,
	       struct chaos_error *error);

/* Keep it from growing past this much, and back that much of a PVH guest's memory. */
int domain_limit_memory(struct chaos_host *host, uint32_t domid, enum config_type type,
			uint64_t kib, struct chaos_error *error);

/* Set memory aside for a guest that is to balloon up to this much, until its limit changes. */
int domain_claim_memory(struct chaos_host *host, uint32_t domid, uint32_t mib,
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
