/* SPDX-License-Identifier: BSD-2-Clause */
/* The config of a copy: what its own says, and the rest from its image. */
#ifndef STATE_COPY_CONFIG_H
#define STATE_COPY_CONFIG_H

#include "state/manifest.h"

/*
 * Complete a config that has `baked`, and refuse one that the image cannot meet. The caller
 * frees the result. A guest that restarts may have been shrunk, and grows to the baked size.
 */
struct chaos_config *copy_config(const struct chaos_config *config, bool is_restart,
				 struct chaos_error *error);
/* Refuse a config that was not completed from this image. */
int copy_config_check(const struct baked *baked, const struct chaos_config *config,
		      struct chaos_error *error);

/* Whether a disk of a completed config is its image's, and so has a layer if it is writable. */
bool disk_is_baked(const struct chaos_config *config, const struct config_disk *disk);

/* The config's disk with the vdev of `like`, or NULL. */
struct config_disk *disk_with_vdev(const struct chaos_config *config,
				   const struct config_disk *like);

#endif
