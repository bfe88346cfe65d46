/* SPDX-License-Identifier: BSD-2-Clause */
/* The one path by which a guest is created, in chaosd or in any other process. */
#ifndef API_CREATE_H
#define API_CREATE_H

#include "guest/start.h"
#include "guest/files.h"

struct creation {
	const struct chaos_config *config;
	struct guest_files files;
	bool is_restore; /* the kernel's descriptor is then a saved guest's */
	bool is_arrival; /* as in struct start */
	unsigned int flags; /* CHAOS_CREATE_* */
	char lineage[UUID_SIZE];
	const struct record_facts *predecessor; /* as in struct start */
	uint32_t restarts;
	struct record *kept; /* as in struct start */
	bool is_wiped; /* as in struct shell_plan, so not with take_shell */
	struct steps *steps; /* or NULL */

	/* Where to get a ready shell that fits, if anywhere. It may return NULL. */
	struct shell *(*take_shell)(void *pools, const struct start *start);
	void *pools;
	chaos_progress *progress; /* of a restore, or NULL */
	void *context;
};

/* The steps that a restore shares. */
struct start creation_start(const struct creation *creation);
/* Refuse a name, disk or network that is taken or missing. */
int creation_check(struct chaos_host *host, const struct creation *creation,
		   struct chaos_error *error);
/* Refuse a kernel or a baked image that create_guest() would, and build nothing. */
int creation_check_source(struct chaos_host *host, const struct creation *creation,
			  struct chaos_error *error);
/* From the pool, or else built now. It then has been through execute_outfit(). */
struct shell *creation_outfit(struct chaos_host *host, const struct creation *creation,
			      const struct start *start, struct chaos_error *error);

/*
 * Have chaosd carry it out, or do so here. This chooses the lineage and anchors the paths.
 * The creation must have begun its steps.
 */
struct chaos_guest *creation_run(struct chaos_host *host, const struct creation *creation,
				 struct chaos_error *error);

/* Messages do not name the guest: the caller does. */
int create_guest(struct chaos_host *host, const struct creation *creation,
		 struct guest_status *guest, struct chaos_error *error);

#endif
