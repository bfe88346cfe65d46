/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The split toolstack. A shell is a paused domain that has never run. A pool builds
 * it ahead of time, as far as that is the same for many guests, and a start does the rest.
 */
#ifndef GUEST_SHELL_H
#define GUEST_SHELL_H

#include <stdbool.h>
#include <sys/queue.h>

#include "base/steps.h"
#include "device/device.h"
#include "format/stream.h"
#include "guest/room.h"
#include "store/store.h"
#include "xen/loader.h"

struct shell {
	TAILQ_ENTRY(shell) link; /* for whoever keeps it */
	struct record record; /* closed while it is parked */
	struct flavour flavour;
	struct loader loader;
	uint64_t nodes; /* as in struct placement */
	uint32_t cpupool;

	bool is_killed;
	bool is_loaded; /* with a kernel, or with a baked guest and its disks */
	uint64_t baked_id; /* of that guest's image */
	struct prepared prepared[DEVICE_CLASSES_MAX];
};

TAILQ_HEAD(shell_list, shell);

/* What a shell is to hold. */
struct shell_plan {
	struct flavour flavour;
	enum room_user user;
	uint32_t cpupool;
	uint64_t nodes; /* the NUMA nodes that it must lie on, or 0 to have them chosen */
	bool is_empty; /* not even memory, as a baked, saved PV or saved ballooned guest needs */
	bool is_wiped; /* a PVH guest's memory starts as zeros */
};

/* A domain with its vCPUs and its memory, on the NUMA nodes that the config may run on. */
struct shell *shell_build(struct chaos_host *host, const struct chaos_config *config,
			  const struct shell_plan *plan, struct steps *steps,
			  struct chaos_error *error);
/* Whether one from a pool can still become a guest. */
bool shell_is_usable(struct chaos_host *host, const struct shell *shell);

/* Whether all its memory is meant to be on these NUMA nodes. */
bool shell_lies_on(const struct shell *shell, uint64_t nodes);

/* The later steps, in order. */
int shell_add_store(struct chaos_host *host, struct shell *shell, const struct store *store,
		    struct chaos_error *error);
/* Read a saved or baked guest into it. */
int shell_read(struct chaos_host *host, struct shell *shell, struct stream *stream,
	       struct chaos_error *error);
/* Once `loader` has the frames of its two rings. */
int shell_introduce(struct chaos_host *host, struct shell *shell, struct chaos_error *error);

/* Hand it to the pool of the running chaosd. Until then it goes if this process does. */
int shell_park(struct shell *shell, struct chaos_error *error);
/* Take it back, with its record locked. Returns -1 with errno. */
int shell_unpark(struct chaos_host *host, struct shell *shell);

/* Give its memory back at once. It must still be discarded. */
void shell_kill(struct chaos_host *host, struct shell *shell);
/* It takes NULL. */
void shell_discard(struct chaos_host *host, struct shell *shell);
/* Much faster than one at a time. The list is left empty. */
void shell_discard_all(struct chaos_host *host, struct shell_list *shells);

/*
 * Have xenstored tell its clients that a domain has ended, so that they look at those that it does
 * not know. It does that only for one that it was introduced to, so this makes and ends one.
 */
int shell_feign_ending(struct chaos_host *host, struct chaos_error *error);

#endif
