/* SPDX-License-Identifier: BSD-2-Clause */
/* A running guest as it was at one moment, and starting children from that. */
#ifndef GUEST_FORK_H
#define GUEST_FORK_H

#include "device/disk_fork.h"
#include "guest/capture.h"
#include "guest/start.h"

/* Begin with FORK_INIT(). It is all gone after fork_release(), or once this process is. */
struct fork {
	struct chaos_host *host;
	struct record_facts parent;
	struct chaos_config *config; /* the parent's */
	struct disk_fork disks;

	/* A domain with the parent's snapshot, whose record has the state. */
	struct record holder;
	/* One with a copy of that, for children that share within another tenant. Or NULL. */
	struct shell *second;
	/* On a Xen without snapshots, these two take the holder's place, as in a baked image. */
	int state, memory;
};

#define FORK_INIT(on) { .host = (on), .holder = RECORD_CLOSED, .state = -1, .memory = -1 }
#define cleanup_fork cleanup(fork_release)

/* With a capture that has begun. The parent runs again before this returns, unless it fails. */
int fork_capture(struct fork *fork, struct capture *capture, struct chaos_error *error);
/* The parent's record must be closed. */
void fork_release(struct fork *fork);

/* child_config.c: the parent's config without what is its own. The caller frees it. */
struct chaos_config *child_config(struct chaos_host *host, const struct chaos_config *parent,
				  const char *name, const char *const *overrides,
				  struct chaos_error *error);

/* from_fork.c: open a start's files, and make it a child of the fork, which is borrowed. */
int child_open(struct start *start, struct fork *fork, struct chaos_error *error);

#endif
