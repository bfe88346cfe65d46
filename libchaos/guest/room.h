/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finding host memory for a domain: what Xen has free, then what dying domains hold, then what an
 * unsized Dom0 can spare, then what idle templates hold, and for a guest also what chaosd's idle
 * shells hold.
 */
#ifndef GUEST_ROOM_H
#define GUEST_ROOM_H

#include "xen/domain.h"

/* Shells leave this much free, for the grant tables and event channels that guests add. */
#define ROOM_RESERVE_PAGES (16 * PAGES_PER_MIB)

enum room_user {
	ROOM_FOR_GUEST,
	ROOM_FOR_SHELL,
};

/* What guests can get, by where it would come from. */
struct room {
	uint64_t free_mib;
	uint64_t dom0_mib;
	uint64_t shells_mib; /* and idle templates */
	uint64_t total_mib;
};

/* This takes nothing from anyone. It waits for dying domains, and looks at every idle shell. */
int room_survey(struct chaos_host *host, struct room *room, struct chaos_error *error);

/* See that Xen has this much free. If it cannot be had, nothing is taken from anyone. */
int room_make(struct chaos_host *host, uint64_t pages, enum room_user user,
	      struct chaos_error *error);
/*
 * Call this between the parts of a saved guest. One that has yet to balloon down brings more than
 * was set aside for it, and takes that from the reserve.
 */
int room_keep_reserve(struct chaos_host *host, const struct flavour *flavour,
		      struct chaos_error *error);
/* As room_make(), for `count` new domains, after refusing a flavour that this host cannot build. */
int room_make_for(struct chaos_host *host, const struct flavour *flavour, uint32_t count,
		  enum room_user user, struct chaos_error *error);

/* Set memory aside so that a domain can grow from `held` pages to `total`, whoever else starts. */
int room_claim(struct chaos_host *host, uint32_t domid, uint64_t held, uint64_t total,
	       enum room_user user, struct chaos_error *error);
/* Hold a domain to this size, and set aside what it lacks of it. A refusal changes nothing. */
int room_set_size(struct chaos_host *host, uint32_t domid, uint32_t mib, enum room_user user,
		  struct chaos_error *error);

#endif
