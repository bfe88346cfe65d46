// SPDX-License-Identifier: BSD-2-Clause
/* Digests of a disk's content, which take a time that does not grow with the disk. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/sparse.h"
#include "format/save.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define SAMPLE_SIZE (64 * 1024UL)
#define SAMPLES 64 /* at the start, and as many again over the rest */

struct sum {
	uint64_t digest;
	uint64_t bytes;
};

static int add_run(void *context, uint64_t offset, const char *bytes, size_t size)
{
	struct sum *sum = context;

	for (size_t at = 0; at < size; at += SPARSE_BLOCK)
		sum->digest = XXH3_64bits_withSeed(bytes + at, MIN(size - at, SPARSE_BLOCK),
						   sum->digest + offset + at);
	sum->bytes += size;
	return sum->bytes > DIGEST_WHOLE_MAX ? DIGEST_TOO_LARGE : 0;
}

int digest_whole(int fd, uint64_t size, uint64_t *digest)
{
	struct sum sum = { 0 };
	int result = sparse_walk(fd, size, add_run, &sum);

	*digest = sum.digest;
	return result;
}

static uint64_t sample_offset(uint64_t size, unsigned int index)
{
	if (index < SAMPLES)
		return index * SAMPLE_SIZE;
	return size / SAMPLE_SIZE * (index - SAMPLES) / SAMPLES * SAMPLE_SIZE;
}

int digest_samples(int fd, uint64_t size, uint64_t *digest)
{
	char *sample = malloc(SAMPLE_SIZE);
	ssize_t length = sample ? 0 : -1;

	*digest = 0;
	posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM);
	for (unsigned int i = 0; length >= 0 && i < 2 * SAMPLES; i++) {
		length = read_fully(fd, sample, SAMPLE_SIZE, sample_offset(size, i));
		if (length >= 0)
			*digest = XXH3_64bits_withSeed(sample, length, *digest);
	}
	free(sample);
	return length < 0 ? -1 : 0;
}
