/* SPDX-License-Identifier: BSD-2-Clause */
/* A config whose paths mean the same in any process: for chaosd, a pool or a restart. */
#ifndef GUEST_ANCHOR_H
#define GUEST_ANCHOR_H

#include <limits.h>

#include "config/config.h"

/* It borrows the rest from the original, and needs no freeing. */
struct anchored_config {
	struct chaos_config config;
	char kernel[PATH_MAX];
	char ramdisk[PATH_MAX];
};

/* Links are not followed, so that a pool sees a link that is later moved to a new kernel. */
int config_anchor(struct anchored_config *anchored, const struct chaos_config *config,
		  struct chaos_error *error);

#endif
