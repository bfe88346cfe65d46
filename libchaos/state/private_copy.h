/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Bytes that nobody else can change or cut short, as they could a mapped file. Large ones lie in a
 * file without a name, so they are page cache that Dom0 can take back, and not the process's own.
 */
#ifndef STATE_PRIVATE_COPY_H
#define STATE_PRIVATE_COPY_H

#include <stdbool.h>
#include <stddef.h>

struct private_copy {
	void *bytes; /* only to read */
	size_t size;
	bool is_mapped;
};

/* These return -1 and set errno, which is ENODATA if the file is shorter. */
int private_copy_of_file(struct private_copy *copy, int fd, size_t size);
int private_copy_of_bytes(struct private_copy *copy, const void *bytes, size_t size);
/* Also takes one of all zeros. */
void private_copy_free(struct private_copy *copy);

#endif
