/* SPDX-License-Identifier: BSD-2-Clause */
/* The one path by which a guest starts, in chaosd or in any other process. */
#ifndef GUEST_START_H
#define GUEST_START_H

#include <stdbool.h>

#include "guest/shell.h"

struct start;

/* Where a guest's memory comes from. Each has a file, and sources.c lists them. */
struct source {
	const char *name;
	unsigned int flags; /* that a start may have */
	/* The guest goes on from where it was, so it keeps its log and must never run twice. */
	bool resumes;
	bool is_copy, is_arriving, has_private_disks; /* as in struct devices */

	/* open(), preload() and release() may be NULL. */
	/* Open its files, in the process that asks for the guest. */
	int (*open)(struct start *start, struct chaos_error *error);
	/* Refuse it before anything is built, or else choose the store and complete the plan. */
	int (*check)(struct start *start, struct chaos_error *error);
	/* Load what is the same for many guests. A pool does this ahead of time. */
	int (*preload)(struct start *start, struct chaos_error *error);
	/* Load what is this guest's own. It has its name and its devices by now. */
	int (*load)(struct start *start, struct chaos_error *error);
	/* Free the start's `state`. */
	void (*release)(struct start *start);
};

extern const struct source kernel_source, bootloader_source, baked_source, saved_source;

/* The source that a config names. */
const struct source *source_of(const struct chaos_config *config);
/* One that a client may ask chaosd for, or NULL. */
const struct source *source_named(const char *name);

/* Fill in the first part, zero the rest, and release it afterwards. */
struct start {
	struct chaos_host *host;
	struct chaos_config
		*config; /* borrowed. It gets the UUID and the addresses that are made up */
	const struct source *source; /* NULL only for a flavour shell */
	unsigned int flags; /* CHAOS_CREATE_* */
	char lineage[UUID_SIZE]; /* as in struct record_facts, or empty for a new one */
	struct files files; /* from start_open(), here or in a client */
	bool is_from_peer; /* so that `opener` opens its files, if there is one */
	const struct opener *opener;
	uint32_t disks_most_mib; /* the size of all the disks that a peer may send, or 0 for any */
	/* For a restart: a record that the caller has locked. The guest takes its name and log. */
	const struct record_facts *predecessor;
	struct record *predecessor_record; /* which has those facts. Long work leases it */
	uint32_t restarts;
	/* Unless NULL, it gets the record, locked and pending: the guest goes with this process. */
	struct record *kept;
	chaos_progress *progress; /* or NULL */
	void *context;
	struct steps steps;

	/* From the source's check on. A pool goes by these. */
	const struct store *store;
	struct shell_plan plan;
	struct kernel *kernel; /* held, or NULL */
	uint64_t baked_id; /* of the image that it is a copy of, or 0 */
	void *state; /* the source's own */

	struct shell *shell;
	struct record_facts guest; /* after a success */
	struct loader loader; /* its shell's, which is finished once the caller has been answered */
};

#define cleanup_start cleanup(start_release)

/* Messages do not name the guest: the caller does. */

/* Open the files of its source and of its devices. */
int start_open(struct start *start, struct chaos_error *error);
/* Refuse all that can be refused before anything is built. */
int start_check(struct start *start, struct chaos_error *error);
/* Check it, build it and let it run. A failure leaves nothing behind. */
int start_guest(struct start *start, struct chaos_error *error);
/* Go only as far as a parked shell for chaosd's pool. The plan's user must be ROOM_FOR_SHELL. */
struct shell *start_shell(struct start *start, struct chaos_error *error);
void start_release(struct start *start);

/* For a source. */
struct devices start_devices(struct start *start);
/* Refuse a kernel that could not use its devices with its store, or say that it is ready. */
int start_check_kernel(const struct start *start, struct chaos_error *error);
int start_open_file(struct start *start, enum file_role role, const char *path,
		    struct chaos_error *error);

#endif
