/* SPDX-License-Identifier: BSD-2-Clause */
/* The part of a bake that needs Xen: booting the guest, and writing its memory and state. */
#ifndef GUEST_BAKE_H
#define GUEST_BAKE_H

#include "state/manifest.h"
#include "guest/files.h"
#include "base/host.h"

struct oven {
	struct chaos_host *host;
	struct baked *baked; /* with its name and config. This fills in its guest */
	struct guest_files files; /* the kernel's, and the image's own disks */
	struct stream *state; /* with its file of pages */
	int timeout_ms;
};

/* The guest is gone afterwards. If this process is killed, the next command destroys it. */
int oven_run(struct oven *oven, struct chaos_error *error);

#endif
