// SPDX-License-Identifier: BSD-2-Clause
/* Digests of a disk's content. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/cleanup.h"
#include "base/error.h"
#include "base/sparse.h"
#include "format/save.h"
#include "format/volumes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define WHOLE_RANGE_MAX (2048 * MIB) /* which no log of XFS exceeds */
#define RANGE_SAMPLES 256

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

/* A long range is sampled from its first piece to its last, or a save could take hours. */
static int add_range(int fd, uint64_t from, uint64_t to, const struct digest_watcher *watcher,
		     uint64_t *digest)
{
	bool is_whole = to - from <= WHOLE_RANGE_MAX;
	uint64_t count = is_whole ? howmany(to - from, MIB) : RANGE_SAMPLES;
	uint64_t stride = is_whole ? MIB : (to - from - MIB) / (count - 1);
	cleanup_free char *buffer = allocate(MIB, NULL);

	for (uint64_t i = 0; buffer && i < count; i++) {
		uint64_t at = is_whole || i + 1 < count ? from + i * stride : to - MIB;
		ssize_t length = MIN(to - at, MIB);

		if (watcher->should_stop(watcher->context))
			return DIGEST_STOPPED;
		errno = EIO; /* if it has shrunk */
		if (read_fully(fd, buffer, length, at) != length)
			return -1;
		*digest = XXH3_64bits_withSeed(buffer, length, *digest + at);
	}
	return buffer ? 0 : -1;
}

int digest_outline(int fd, uint64_t size, const struct digest_watcher *watcher, uint64_t *digest)
{
	int result = digest_samples(fd, size, digest);
	struct bodies bodies;
	uint64_t from = 0;

	volumes_find_bodies(fd, size, &bodies);
	for (size_t i = 0; !result && i < bodies.count; i++) {
		result = add_range(fd, from, bodies.extents[i].start, watcher, digest);
		from = bodies.extents[i].start + bodies.extents[i].size;
	}
	return result ?: add_range(fd, from, size, watcher, digest);
}
