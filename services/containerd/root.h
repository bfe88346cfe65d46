/* SPDX-License-Identifier: BSD-2-Clause */
/* A container's root: an image under a layer on a disk, or a directory of the host's. */
#ifndef SHIM_ROOT_H
#define SHIM_ROOT_H

#include <github.com/containerd/containerd/api/runtime/task/v2/shim.pb-c.h>

#include "spec.h"

/* Zero it to start. */
struct root {
	struct short_text image; /* or empty */
	char *path; /* of the directory, or of the file that is the layer */
	struct short_text layer; /* in the guest, once that has it */
};

/* Make the image, or mount the snapshot. No guest is needed. Free it in any case. */
int root_prepare(struct root *root, const Containerd__Task__V2__CreateTaskRequest *request,
		 const struct spec *spec, chaos_progress *progress, struct chaos_error *error);
/* Returns the number of its volume. */
int root_provide(struct root *root, struct chaos_error *error);
/* Once the guest has forgotten the container. */
void root_remove_layer(const struct root *root);
void root_unmount(const char *bundle);

#endif
