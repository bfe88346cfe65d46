/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The disks of a fork. For each that its parent can write, a child gets a private one
 * (device/layer.h) that starts as the parent's was when it suspended. It shares the others.
 */
#ifndef DEVICE_DISK_FORK_H
#define DEVICE_DISK_FORK_H

#include "device/device.h"
#include "format/stream.h"

/* Fill in the first part and zero the rest. Release it even after a failure. */
struct disk_fork {
	const struct record_facts *parent;
	struct chaos_config *config; /* the parent's. A disk that was renamed gets its new path */
	struct stream *progress; /* only to report to */

	struct forked_disk *disks; /* as in that config */
};

/* Make a child's config, which started as the parent's, name its own disks. */
int disk_fork_adapt(const struct chaos_config *parent, struct chaos_config *child,
		    struct chaos_error *error);

/* The steps, in order. */

/* While the parent runs: refuse what cannot work, and do all that can be done ahead. */
int disk_fork_prepare(struct disk_fork *fork, struct chaos_error *error);
/* While it is suspended. A child's front ends repeat the requests that were under way. */
int disk_fork_freeze(struct disk_fork *fork, struct chaos_error *error);
/* Plug a child's private disks in. Its source has `has_private_disks`, and its record is locked. */
int disk_fork_attach(const struct disk_fork *fork, const struct devices *child,
		     struct chaos_error *error);
void disk_fork_release(struct disk_fork *fork);

#define cleanup_disk_fork cleanup(disk_fork_release)

#endif
