/* SPDX-License-Identifier: BSD-2-Clause */
/* A config whose paths mean the same in any process: for chaosd, a pool or a restart. */
#ifndef CONFIG_PATHS_H
#define CONFIG_PATHS_H

#include "config/config.h"

/* It borrows all but the paths from the original. Zero it to start. */
struct anchored_config {
	struct chaos_config config;
	struct config_disk disks[CONFIG_DISKS_MAX];
	char *paths[3 + CONFIG_DISKS_MAX];
	uint32_t path_count;
};

/* Links are not followed, so that a pool sees a link that is later moved to a new kernel. */
int config_anchor(struct anchored_config *anchored, const struct chaos_config *config,
		  struct chaos_error *error);
/* Also after a failure. */
void config_anchor_release(struct anchored_config *anchored);

/* The same as a config of its own. Free it with chaos_config_free(). */
struct chaos_config *config_anchored_copy(const struct chaos_config *config,
					  struct chaos_error *error);

#endif
