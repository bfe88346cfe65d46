/* SPDX-License-Identifier: BSD-2-Clause */
/* A container's root: an image under a layer in the guest, or a directory of the host's. */
#ifndef SHIM_ROOT_H
#define SHIM_ROOT_H

#include <github.com/containerd/containerd/api/runtime/task/v2/shim.pb-c.h>

#include "spec.h"

/* Zero it to start. */
struct root {
	struct short_text image; /* or empty */
	char *path;
};

/* Make the image, or mount the snapshot. No guest is needed. Free it in any case. */
int root_prepare(struct root *root, const Containerd__Task__V2__CreateTaskRequest *request,
		 const struct spec *spec, chaos_progress *progress, struct chaos_error *error);
/* Returns the number of its volume. */
int root_provide(const struct root *root, struct chaos_error *error);
void root_unmount(const char *bundle);

#endif
