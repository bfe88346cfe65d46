/* SPDX-License-Identifier: BSD-2-Clause */
/* An array that grows. Zero it to start. */
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include "base/cleanup.h"

struct vector {
	void *items; /* once there is one, an item of zeros follows the last */
	size_t count;
	size_t room;
};

/* Copy an item of `size` bytes to the end. Returns -1 with errno. */
int vector_add(struct vector *vector, const void *item, size_t size);

void vector_free(struct vector *vector);

#define cleanup_vector cleanup(vector_free)

#endif
