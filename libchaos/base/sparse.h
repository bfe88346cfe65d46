/* SPDX-License-Identifier: BSD-2-Clause */
/* Files that are mostly zeros. Those that return an int give -1 with errno. */
#ifndef BASE_SPARSE_H
#define BASE_SPARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SPARSE_BLOCK 4096

typedef int sparse_visitor(void *context, uint64_t offset, const char *bytes, size_t size);

/*
 * Visit the runs of blocks that are not all zeros, in order, until a visit returns nonzero.
 * Returns that, 0 or -1. Where the file has its holes makes no difference.
 */
int sparse_walk(int fd, uint64_t size, sparse_visitor *visit, void *context);
/* The same from `start`, which is a block's. */
int sparse_walk_part(int fd, uint64_t start, uint64_t end, sparse_visitor *visit, void *context);
/* The next block that may have data, or `size`. A block device cannot say, and has no holes. */
uint64_t sparse_skip_hole(int fd, uint64_t offset, uint64_t size);
bool sparse_is_one_hole(int fd);
int sparse_digest(int fd, uint64_t size, uint64_t *digest);

#endif
