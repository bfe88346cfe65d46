/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The parts of a disk that need not be read to tell whether it has been used: the bodies of file
 * systems that note each use in a superblock or a log. A save's digest depends on what is found,
 * so finding more takes a new enum save_digest.
 */
#ifndef FORMAT_VOLUMES_H
#define FORMAT_VOLUMES_H

#include <stddef.h>
#include <stdint.h>

#define BODIES_MAX 256

struct extent {
	uint64_t start, size;
};

struct bodies {
	size_t count;
	struct extent extents[BODIES_MAX];
};

/* In order, and within the disk. It is a guest's, and whatever makes no sense is no body. */
void volumes_find_bodies(int fd, uint64_t size, struct bodies *bodies);

#endif
