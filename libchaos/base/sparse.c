// SPDX-License-Identifier: BSD-2-Clause
#include "base/sparse.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/system.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define BUFFER_SIZE MIB

static bool is_zeros(const char *bytes, size_t left)
{
	static const char zeros[SPARSE_BLOCK];

	return !memcmp(bytes, zeros, MIN(left, SPARSE_BLOCK));
}

static int visit_runs(const char *bytes, size_t size, uint64_t offset, sparse_visitor *visit,
		      void *context)
{
	int result = 0;

	for (size_t first = 0, end = 0; !result && first < size; first = end += SPARSE_BLOCK) {
		while (end < size && !is_zeros(bytes + end, size - end))
			end += SPARSE_BLOCK;
		if (end > first)
			result = visit(context, offset + first, bytes + first,
				       MIN(end, size) - first);
	}
	return result;
}

bool sparse_is_one_hole(int fd)
{
	return lseek(fd, 0, SEEK_DATA) < 0 && errno == ENXIO;
}

uint64_t sparse_skip_hole(int fd, uint64_t offset, uint64_t size)
{
	off_t data = lseek(fd, offset, SEEK_DATA);

	if (data < 0)
		return errno == ENXIO ? size : offset;
	return data - data % SPARSE_BLOCK;
}

int sparse_walk_part(int fd, uint64_t start, uint64_t end, sparse_visitor *visit, void *context)
{
	char *buffer = malloc(BUFFER_SIZE);
	int result = buffer ? 0 : -1;

	for (uint64_t offset = start; !result && (offset = sparse_skip_hole(fd, offset, end)) < end;
	     offset += BUFFER_SIZE) {
		ssize_t length = MIN(end - offset, BUFFER_SIZE);

		errno = EIO; /* if it has shrunk */
		result = read_fully(fd, buffer, length, offset) == length ?
				 visit_runs(buffer, length, offset, visit, context) :
				 -1;
	}
	free(buffer);
	return result;
}

int sparse_walk(int fd, uint64_t size, sparse_visitor *visit, void *context)
{
	return sparse_walk_part(fd, 0, size, visit, context);
}

static int digest_run(void *context, uint64_t offset, const char *bytes, size_t size)
{
	uint64_t *digest = context;

	for (size_t at = 0; at < size; at += SPARSE_BLOCK) {
		const uint64_t link[] = { *digest, offset + at,
					  XXH3_64bits(bytes + at, MIN(size - at, SPARSE_BLOCK)) };

		*digest = XXH3_64bits(link, sizeof(link));
	}
	return 0;
}

int sparse_digest(int fd, uint64_t size, uint64_t *digest)
{
	*digest = 0;
	return sparse_walk(fd, size, digest_run, digest);
}
