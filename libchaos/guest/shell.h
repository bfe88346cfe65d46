/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The split toolstack. A shell is a paused domain that has never run. Preparing
 * it does the work that is the same for many guests, and executing it does the
 * rest, whatever that is. A cold create is the one right after the other.
 */
#ifndef GUEST_SHELL_H
#define GUEST_SHELL_H

#include "state/record.h"
#include "domain/loader.h"

struct shell {
	TAILQ_ENTRY(shell) link; /* for whoever keeps it */
	struct record record; /* closed while it is parked */
	struct flavour flavour;
	struct loader loader;
	bool has_kernel;
	uint32_t vif_count;
};

TAILQ_HEAD(shell_list, shell);

/* How a guest is to start, beside its config. */
struct start {
	const struct chaos_config *config;
	const struct image *image;
	const int *disks; /* as in struct guest_files */
	unsigned int flags; /* CHAOS_CREATE_* */
	const char *lineage;
	bool is_restart; /* it takes the name and the log of a record that the caller has locked */
	uint32_t restarts;
};

/* With an image, the shell also gets the kernel, and a back end on each of the config's bridges. */
struct shell *shell_prepare(struct chaos_host *host, const struct chaos_config *config,
			    const struct image *image, struct chaos_error *error);

/* Hand it to the pool of the running chaosd. Until then it goes if this process does. */
int shell_park(struct shell *shell, struct chaos_error *error);

/* Turn it into a guest, and free it. On failure its domain is destroyed. */
int shell_execute(struct chaos_host *host, struct shell *shell, const struct start *start,
		  struct record_facts *guest, struct chaos_error *error);

void shell_discard(struct chaos_host *host, struct shell *shell);
/* Much faster than one at a time. The list is left empty. */
void shell_discard_all(struct chaos_host *host, struct shell_list *shells);

#endif
