// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: memory-copy GUEST ADDRESS SIZE
 *
 * Write a pattern to a guest's memory, and fail unless it reads back, whole and from its middle.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "chaos.h"

#define SIZE_MOST (4 << 20)

static unsigned char pattern[SIZE_MOST], copy[SIZE_MOST];

int main(int argc, char **argv)
{
	size_t size = argc == 4 ? strtoul(argv[3], NULL, 0) : 0;
	struct chaos_guest *guest;
	struct chaos_error error;
	struct chaos_host *host;
	uint64_t address;

	if (!size || size > SIZE_MOST)
		errx(2, "usage: memory-copy GUEST ADDRESS SIZE");
	address = strtoull(argv[2], NULL, 0);
	for (size_t i = 0; i < size; i++)
		pattern[i] = i % 251;
	host = chaos_host_open(&error);
	guest = host ? chaos_guest_find(host, argv[1], &error) : NULL;
	if (!guest || chaos_guest_write_memory(guest, address, pattern, size, &error))
		errx(EXIT_FAILURE, "%s", error.message);
	for (size_t skip = 0; skip < size; skip += size / 2 + 1) {
		if (chaos_guest_read_memory(guest, address + skip, copy, size - skip, &error))
			errx(EXIT_FAILURE, "%s", error.message);
		if (memcmp(copy, pattern + skip, size - skip) != 0)
			errx(EXIT_FAILURE, "other bytes came back");
	}
	chaos_guest_free(guest);
	chaos_host_close(host);
	return EXIT_SUCCESS;
}
