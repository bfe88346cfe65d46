// SPDX-License-Identifier: BSD-2-Clause
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

int vector_add(struct vector *vector, const void *item, size_t size)
{
	char *end;

	if (vector->count + 1 >= vector->room) {
		size_t room = 2 * vector->room + 8;
		void *larger = reallocarray(vector->items, room, size);

		if (!larger)
			return -1;
		vector->items = larger;
		vector->room = room;
	}
	end = (char *)vector->items + vector->count++ * size;
	memcpy(end, item, size);
	memset(end + size, 0, size);
	return 0;
}

void vector_free(struct vector *vector)
{
	free(vector->items);
}
