/* SPDX-License-Identifier: BSD-2-Clause */
/* containerd's overlayfs snapshots as images in chaos's store. */
#ifndef SHIM_SNAPSHOT_H
#define SHIM_SNAPSHOT_H

#include <github.com/containerd/containerd/api/types/mount.pb-c.h>

#include "shim.h"

/* It borrows from the mount. */
struct snapshot {
	const char *lower, *upper;
	bool has_user_xattrs;
	struct short_text key, image;
};

bool image_is_stored(struct chaos_host *host, const char *name);
/* Give an fsopen() of overlayfs these directories, which have colons between them. */
int overlay_add_lower(int context, const char *paths);

/* From a task's root. It changes nothing. */
int snapshot_read(struct snapshot *snapshot, Containerd__Types__Mount *const *mounts, size_t count,
		  struct chaos_error *error);
/* Make its image, unless that is there. */
int snapshot_provide(struct chaos_host *host, const struct snapshot *snapshot,
		     chaos_progress *progress, struct chaos_error *error);
/* Remove the images whose snapshots have gone, but for those in use. It logs what fails. */
int snapshots_prune(struct chaos_host *host);

#endif
