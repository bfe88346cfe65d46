/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reading what lies below a layer, without its holes. A loop device cannot say where those are, and
 * may be the only way to a file that has no name. So the pool above such a file keeps a map of it,
 * after its last block.
 */
#ifndef DEVICE_LAYER_BASE_H
#define DEVICE_LAYER_BASE_H

#include "base/sparse.h"
#include "device/layer.h"

/* A bit for each of so many equal parts, which is set if that part is all holes. */
struct hole_map {
	uint8_t bits[4096];
};

void hole_map_make(struct hole_map *map, int file, uint64_t size);

struct layer_base {
	int fd; /* or -1 if it is all zeros */
	uint64_t size;
	struct hole_map map;
};

/* It takes over `image`, which is from layer_open_base() and may be -1. Returns -1 with errno. */
int layer_base_open(struct layer_base *base, const struct private_disk *private, int image);
/* Find up to 64 MiB to read, from `*at` on and past any holes. False if there is nothing more. */
bool layer_base_next(const struct layer_base *base, uint64_t *at, uint64_t *end);

#endif
