/* SPDX-License-Identifier: BSD-2-Clause */
/* A bare domain: making one, and its memory. xen/control.h finds one again, and runs it. */
#ifndef XEN_DOMAIN_H
#define XEN_DOMAIN_H

#include "base/host.h"
#include "config/config.h"

#define KIB_PER_PAGE 4
#define PAGES_PER_MIB 256ULL

/* All that is fixed about a domain once it has its memory. */
struct flavour {
	enum config_type type;
	uint32_t memory_mib;
	uint32_t maxmem_mib;
	uint32_t vcpus; /* the config's maxvcpus */
	struct config_limits limits;
	uint32_t private_mib; /* what is set aside for one that shares memory, and else 0 */
};

struct flavour flavour_of(const struct chaos_config *config);
bool flavour_equal(const struct flavour *a, const struct flavour *b);

/* What a domain takes of the host, with Xen's own structures, and what building some takes. */
uint64_t domain_pages(const struct flavour *flavour);
uint64_t domain_pages_to_build(const struct flavour *flavour, uint32_t count);
/* Refuse a type of guest, or a flavour, that this host cannot build. */
int domain_check_type(struct chaos_host *host, enum config_type type, struct chaos_error *error);
int domain_check_flavour(struct chaos_host *host, const struct flavour *flavour,
			 struct chaos_error *error);

/* Make a paused domain with that UUID, and nothing in it. Its limits win over `grant_frames`. */
int domain_create(struct chaos_host *host, const struct flavour *flavour, uint32_t grant_frames,
		  uint32_t cpupool, const char *uuid, uint32_t *domid, struct chaos_error *error);
/* Give it its vCPUs, ready for memory. That will lie near the CPUs of `home`, unless NULL. */
int domain_configure(struct chaos_host *host, const struct flavour *flavour,
		     const struct config_cpus *home, uint32_t domid, struct chaos_error *error);

/* How many pages a domain of this size may have. */
uint64_t domain_limit_of(uint32_t mib);
/* Keep it from growing past this much. It keeps what it has already. */
int domain_limit_memory(struct chaos_host *host, uint32_t domid, uint32_t mib,
			struct chaos_error *error);
/* Back this much of the memory that a PVH guest has on demand, if it has any. */
int domain_back_memory(struct chaos_host *host, uint32_t domid, uint32_t mib,
		       struct chaos_error *error);

/* Have Xen note which pages a PVH guest writes to. Returns -1 with errno. */
int domain_log_writes(struct chaos_host *host, uint32_t domid, const struct flavour *flavour);

/* These four return -1 with errno. */
/* Set memory aside until it has this many pages. 0 ends the claim. */
int domain_claim_pages(struct chaos_host *host, uint32_t domid, uint64_t pages);
/* Put back a limit that struct domain_info gave. */
int domain_limit_pages(struct chaos_host *host, uint32_t domid, uint64_t pages);
/* Returns the port of a new event channel, for Dom0 to bind. */
int domain_open_channel(struct chaos_host *host, uint32_t domid);
/* Give a PV domain that has no memory one page, as an empty ring for xenstored. */
int domain_add_store_ring(struct chaos_host *host, uint32_t domid, uint64_t *gfn);

int domain_set_uuid(struct chaos_host *host, uint32_t domid, const char *uuid,
		    struct chaos_error *error);

/* memory.c */
#define MEMORY_MAP_MAX 256

/* Map up to that many adjacent frames, for xenforeignmemory_unmap(). NULL with errno. */
void *memory_map(struct chaos_host *host, uint32_t domid, uint64_t first, size_t count,
		 bool writable);

/* Adjacent frames to read. Zero it to start. */
struct memory_view {
	struct chaos_host *host;
	char *pages;
	size_t count;
	bool is_copy;
	bool is_missing[MEMORY_MAP_MAX];
};

/* Unlike a mapping, this never makes a shared page private. Returns -1 with errno. */
int memory_view_open(struct memory_view *view, struct chaos_host *host, uint32_t domid,
		     uint64_t first, size_t count);
/* The same, and fail unless every frame is there. */
int memory_view_open_whole(struct memory_view *view, struct chaos_host *host, uint32_t domid,
			   uint64_t first, size_t count);
void memory_view_close(struct memory_view *view);

#define cleanup_view cleanup(memory_view_close)

struct memory_copy {
	uint64_t address;
	size_t size;
	char *to; /* one of these two is NULL */
	const char *from;
};

/* Returns -1 unless the whole range is the guest's. */
int memory_copy(struct chaos_host *host, uint32_t domid, const struct memory_copy *copy);

#endif
