/* SPDX-License-Identifier: BSD-2-Clause */
/* Damaged copies of good input. */
#ifndef TESTS_MUTATE_H
#define TESTS_MUTATE_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The copy has just its size, so that ASan sees any read past it. The caller frees it. */
static inline char *mutated(const void *good, size_t *size, unsigned int *seed)
{
	const char *bytes = good;
	size_t whole = *size;
	char *copy;

	if (rand_r(seed) % 8 == 0)
		*size = 1 + rand_r(seed) % whole;
	copy = memcpy(malloc(*size), good, *size);
	for (int count = 1 + rand_r(seed) % 4; count; count--) {
		size_t to = rand_r(seed) % *size, from = rand_r(seed) % whole;
		size_t length = 1 + rand_r(seed) % 8;

		if (rand_r(seed) % 2 && to + length <= *size && from + length <= whole)
			memcpy(copy + to, bytes + from, length);
		else
			copy[to] = rand_r(seed) % 2 ? copy[to] ^ 1 << length % 8 : rand_r(seed);
	}
	return copy;
}

/* Damage gets past the checksums. */
static inline void seal_tar_headers(char *archive, size_t size)
{
	for (char *header = archive; header + 512 <= archive + size; header += 512) {
		unsigned int sum = 0;

		if (memcmp(header + 257, "ustar", 5) != 0)
			continue;
		memset(header + 148, ' ', 8);
		for (int i = 0; i < 512; i++)
			sum += (uint8_t)header[i];
		snprintf(header + 148, 8, "%06o", sum);
	}
}

#endif
