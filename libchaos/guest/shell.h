/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The split toolstack. A shell is a paused domain that has never run. Preparing
 * it does the work that is the same for many guests, and executing it does the
 * rest, whatever that is. A cold create is the one right after the other.
 */
#ifndef GUEST_SHELL_H
#define GUEST_SHELL_H

#include "state/manifest.h"
#include "base/steps.h"
#include "xen/loader.h"
#include "guest/room.h"
#include "store/store.h"

struct shell {
	TAILQ_ENTRY(shell) link; /* for whoever keeps it */
	struct record record; /* closed while it is parked */
	struct flavour flavour;
	struct loader loader;
	uint64_t nodes; /* as in struct placement */
	enum room_user user; /* a guest, unless it is being built for a pool */
	bool is_killed;
	bool has_kernel; /* or a baked guest, with its disks */
	uint64_t baked_id; /* of that guest's image */
	uint32_t vif_count; /* blank ones, with the devids from 0 */
	bool is_isolated[CONFIG_VIFS_MAX];
};

TAILQ_HEAD(shell_list, shell);

/* What a shell is to hold. */
struct shell_plan {
	const struct chaos_config *config;
	enum room_user user;
	bool is_empty; /* not even memory, as a baked, saved PV or saved ballooned guest needs */
	bool is_wiped; /* a PVH guest's memory starts as zeros */
	/* With a store, it also gets a kernel or a baked guest, and a back end for each vif. */
	const struct store *store;
	const struct image *image;
	const struct baked *baked;
	const struct chaos_config *model; /* whose flavour it has, if not the config's */
	struct steps *steps; /* or NULL */
};

struct shell *shell_prepare(struct chaos_host *host, const struct shell_plan *plan,
			    struct chaos_error *error);

/* Whether all its memory is meant to be on these NUMA nodes. */
bool shell_lies_on(const struct shell *shell, uint64_t nodes);

/* The later steps of preparing, for a shell that lacks them. */
int shell_add_store(struct chaos_host *host, struct shell *shell, const struct store *store,
		    struct chaos_error *error);
int shell_add_kernel(struct chaos_host *host, struct shell *shell, const struct image *image,
		     struct chaos_error *error);
/* Once `loader` has the frames of its two rings. */
int shell_introduce(struct chaos_host *host, struct shell *shell, struct chaos_error *error);

/* Hand it to the pool of the running chaosd. Until then it goes if this process does. */
int shell_park(struct shell *shell, struct chaos_error *error);
/* Take it back, with its record locked. Returns -1 with errno. */
int shell_unpark(struct chaos_host *host, struct shell *shell);

/* Give its memory back at once. It must still be discarded. */
void shell_kill(struct chaos_host *host, struct shell *shell);
void shell_discard(struct chaos_host *host, struct shell *shell);
/* Much faster than one at a time. The list is left empty. */
void shell_discard_all(struct chaos_host *host, struct shell_list *shells);

#endif
