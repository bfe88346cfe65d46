/* SPDX-License-Identifier: BSD-2-Clause */
/* Giving the guest what its containers mount. Each volume is made once, and lasts as the guest
 * does. */
#ifndef SHIM_VOLUMES_H
#define SHIM_VOLUMES_H

#include "spec.h"

/* These return its number, or -1. The guest has it at POD_VOLUME. */
int volume_of_image(const char *name, struct chaos_error *error);
/* The guest has a file in there, as "file". */
int volume_of_share(const char *path, bool is_writable, struct chaos_error *error);
/* One with this directory's owner and mode: on a disk in there, or in memory if it is a tmpfs. */
int volume_of_scratch(const char *path, struct chaos_error *error);
/* A copy of a small file or directory, which follows the host's changes. */
int volume_of_copy(const char *path, struct chaos_error *error);
/* Have the guest write out what it has cached for those on disks. */
void volumes_flush(void);

/* copies.c */
int copy_start(uint32_t number, const char *path, struct chaos_error *error);

/* mounts.c. What a container mounts that is made at its start, and goes with it. */
struct own_mounts {
	const char *id;
	uint32_t number;
	struct json_object *parts; /* of volumes, or with volume 0 of its root */
	char *report; /* the host's file in which it may say why it has ended, or NULL */
};

/* Point a container's bind mounts at volumes. */
int mounts_provide(const struct spec *spec, struct own_mounts *own, struct chaos_error *error);

#endif
