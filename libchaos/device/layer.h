/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Private disks: those that no path leads to, and that go with their guest. They are a copy's baked
 * disks, and those that a fork has in place of its parent's. Most have a layer (device/thin.h).
 */
#ifndef DEVICE_LAYER_H
#define DEVICE_LAYER_H

#include "base/host.h"
#include "device/thin.h"
#include "format/baked.h"
#include "state/record.h"

/* A fork's disk has a target that never exists, so no config of it names its parent's file. */
struct short_text layer_target(const struct config_disk *disk);
bool disk_is_forked(const struct config_disk *disk);
bool disk_is_private(const struct chaos_config *config, const struct config_disk *disk);

/* A private disk of a guest. Zero it to start, and close it even after a failure. */
struct private_disk {
	bool is_open, has_layer;
	int device; /* what the back end serves, below any limit */
	struct thin layer;
	uint64_t size;
	dev_t base; /* which never changes, or 0 */
};

/* `flags` are for the device, which is opened past its cache. */
int private_disk_open(struct private_disk *private, const struct record_facts *guest,
		      const struct config_disk *disk, int flags, struct chaos_error *error);
void private_disk_close(struct private_disk *private);

/*
 * Open a baked disk's file in the image that has that name now, and copy what the manifest says of
 * it. -1 if there is none. Unless `run` is -1, the image is verified too.
 */
int layer_open_image(const struct chaos_config *config, const struct config_disk *disk, int run,
		     struct baked_file *described);
/* The same, unless it is another file than the disk's base. */
int layer_open_base(const struct chaos_config *config, const struct config_disk *disk,
		    const struct private_disk *private, struct baked_file *described);

/* What a container writes to. */
extern const struct config_disk container_layer;
/* That one, or the layer of a container's base. */
bool disk_is_container_layer(const struct config_disk *disk);

/* Give the config of a container's next run the layer of the run before. */
int layer_hand_on(struct chaos_config *config, const struct chaos_config *before,
		  struct chaos_error *error);

/* Have a layer outlast its domain. Returns it open. It may come twice. */
int layer_keep(struct chaos_host *host, const struct record_facts *guest,
	       const struct config_disk *disk, struct chaos_error *error);
/* Undo that, if it was done. */
void layer_let_go(const struct record_facts *guest, const struct config_disk *disk);

/* Note what lies below a new layer in its guest's folder. Returns -1 with errno. */
int layer_name_base(const struct record_facts *guest, const struct config_disk *disk, int base);

#endif
