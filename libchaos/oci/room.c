// SPDX-License-Identifier: BSD-2-Clause
/* The memory and the files that an image takes while it is read. */
#include <fcntl.h>

#include "oci.h"

#define KEPT_MAX (512 * MIB)

uint64_t bytes_max = BYTES_MAX;

void *need(void *allocated)
{
	if (!allocated)
		die(CHAOS_ERROR_NO_MEMORY, "out of memory");
	return allocated;
}

static void count_kept(size_t size)
{
	static uint64_t kept;

	kept += size;
	if (kept > KEPT_MAX)
		refuse("the names and attributes of its files take more than %llu MiB",
		       KEPT_MAX / MIB);
}

void *keep(size_t size)
{
	count_kept(size);
	return need(allocate(size, NULL));
}

char *keep_text(const char *text, size_t length)
{
	char *copy = keep(length + 1);

	return length ? memcpy(copy, text, length) : copy;
}

void keep_item(struct vector *vector, const void *item, size_t size)
{
	count_kept(size);
	if (vector_add(vector, item, size))
		need(NULL);
}

FILE *file_create(const char *name)
{
	FILE *file = fopen(name, "w+xe");

	if (!file)
		die_errno("cannot write the image");
	return file;
}

FILE *scratch_open(void)
{
	FILE *file = file_create("scratch");

	unlink("scratch");
	setvbuf(file, keep(CHUNK_SIZE), _IOFBF, CHUNK_SIZE);
	return file;
}

void file_write(FILE *file, const void *data, size_t size)
{
	if (fwrite(data, 1, size, file) != size)
		die_errno("cannot write the image");
}

void file_flush(FILE *file)
{
	if (fflush(file))
		die_errno("cannot write the image");
}
