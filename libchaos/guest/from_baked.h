/* SPDX-License-Identifier: BSD-2-Clause */
/* The steps by which a shell becomes a copy of a baked image. */
#ifndef GUEST_FROM_BAKED_H
#define GUEST_FROM_BAKED_H

#include "xen/identity.h"
#include "state/manifest.h"
#include "guest/shell.h"

/*
 * Read the image that `baked` has the folder of, and refuse it if it is damaged or does not fit
 * the completed config, if there is one. Returns its store, or NULL.
 */
const struct store *copy_check(struct chaos_host *host, struct baked *baked,
			       const struct chaos_config *config, struct chaos_error *error);

/* Restore it into a shell that has its store and no memory, and plug its disks in. */
int copy_load(struct chaos_host *host, struct shell *shell, const struct baked *baked,
	      struct chaos_error *error);

/* Give it its identity, and set aside the memory that it is to grow by. */
int copy_adapt(struct chaos_host *host, const struct shell *shell,
	       const struct chaos_config *config, const struct userdata *userdata,
	       struct chaos_error *error);

#endif
