/* SPDX-License-Identifier: BSD-2-Clause */
/* The part of a bake that needs Xen: booting the guest, and writing its memory and state. */
#ifndef GUEST_BAKE_H
#define GUEST_BAKE_H

#include "guest/start.h"
#include "state/manifest.h"

/*
 * The start has a private copy of the image's config, the kernel's files and the image's own disks.
 * This fills in the image's guest, and writes to `state` and its file of pages. The guest is gone
 * afterwards. If this process is killed, the next command destroys it.
 */
int bake_guest(struct start *start, struct baked *baked, struct stream *state, int timeout_ms,
	       struct chaos_error *error);

struct capture;

/* An image has all the memory that its config states, so wait for a running guest to take it. */
int bake_await_growth(const struct capture *capture, struct chaos_error *error);

#endif
