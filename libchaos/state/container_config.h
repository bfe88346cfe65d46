/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A guest with `image` is a copy of a *base*: tinyx's kernel and init, baked with that image
 * mounted and at that size. Its volumes are disks and shared directories like any others.
 */
#ifndef STATE_CONTAINER_CONFIG_H
#define STATE_CONTAINER_CONFIG_H

#include "config/container.h"
#include "state/image_store.h"

#define VOLUME_FOLDER STATE_FOLDER "/volumes"
#define VOLUME_SUFFIX ".ext4"
#define BASE_PREFIX "run-"
#define BASE_ID_DIGITS 16
/* A container that has this disk writes to it, and not to the empty layer of its base. */
#define KEPT_LAYER "xvdaa"

struct container_base {
	char image_id[IMAGE_ID_SIZE];
	const char *guest; /* the folder of its kernel and its ramdisk */
	uint32_t layer_mib;
	/* BASE_PREFIX, the start of the image's id, and then digests of the guest and of its size.
	 */
	struct short_text name;
	size_t kin_length; /* of the part that all sizes of it have in common */
};

/* The base that a new guest with this config has, whether or not it has been baked. */
int container_find_base(struct container_base *base, const struct chaos_config *config,
			struct chaos_error *error);
bool container_base_exists(const char *name);
/* The start of the id of the image that a base has, or nothing if this is no base's name. */
struct short_text container_base_image(const char *name);

/* A copy of the config, with this base as its `baked`, and with the devices of its volumes. */
struct chaos_config *container_config(const struct chaos_config *config, const char *base,
				      struct chaos_error *error);
/* The same for a restart, which keeps the base that it had if that is still there. */
struct chaos_config *container_config_again(const struct chaos_config *config,
					    struct chaos_error *error);

/* Its disk KEPT_LAYER, or NULL. */
struct config_disk *container_kept_layer(const struct chaos_config *config);
/* Whether its layer stays after a power-off, and is not a file of its own. */
bool container_outlasts_host(const struct chaos_config *config);

struct short_text volume_file(const char *name);
/* The disk or the tag that the volume with this index has. */
struct short_text volume_device(const struct config_volume *volume, uint32_t index);

#endif
