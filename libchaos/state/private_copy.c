// SPDX-License-Identifier: BSD-2-Clause
#include "state/private_copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "base/system.h"
#include "state/folders.h"

/* A unikernel is quicker to copy than a file is to make. */
#define HEAP_BYTES_MAX MIB
#define CHUNK_SIZE (256 * 1024UL)

static int open_nameless(size_t size)
{
	int folder = size > HEAP_BYTES_MAX ? folders_open_state(STATE_FOLDER, NULL) : -1;
	int fd = folder < 0 ? -1 : openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	close_fd(&folder);
	return fd;
}

static int read_exactly(int fd, void *buffer, size_t size, off_t offset)
{
	ssize_t got = read_fully(fd, buffer, size, offset);

	if (got >= 0 && (size_t)got < size)
		errno = ENODATA;
	return (size_t)got == size ? 0 : -1;
}

static int copy_file(int from, int to, size_t size)
{
	char *chunk = malloc(CHUNK_SIZE);
	int result = chunk ? 0 : -1;

	for (size_t done = 0; !result && done < size; done += CHUNK_SIZE) {
		size_t length = MIN(size - done, CHUNK_SIZE);

		result = read_exactly(from, chunk, length, done) ?:
				 write_fully_at(to, chunk, length, done);
	}
	free(chunk);
	return result;
}

static bool map_file(struct snapshot *snapshot, int fd, size_t size)
{
	void *bytes = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);

	if (bytes != MAP_FAILED)
		*snapshot = (struct snapshot){ bytes, size, .is_mapped = true };
	return bytes != MAP_FAILED;
}

/* Also for a large one when the disk is full or read-only, which must not keep guests down. */
static int on_heap(struct snapshot *snapshot, size_t size)
{
	*snapshot = (struct snapshot){ malloc(size), size, .is_mapped = false };
	return snapshot->bytes ? 0 : -1;
}

int snapshot_of_file(struct snapshot *snapshot, int fd, size_t size)
{
	int file = open_nameless(size);
	bool is_done = file >= 0 && !copy_file(fd, file, size) && map_file(snapshot, file, size);

	close_fd(&file);
	if (is_done || (!on_heap(snapshot, size) && !read_exactly(fd, snapshot->bytes, size, 0)))
		return 0;
	snapshot_free(snapshot);
	return -1;
}

int snapshot_of_bytes(struct snapshot *snapshot, const void *bytes, size_t size)
{
	int file = open_nameless(size);
	bool is_done = file >= 0 && !write_fully_at(file, bytes, size, 0) &&
		       map_file(snapshot, file, size);

	close_fd(&file);
	if (is_done)
		return 0;
	if (on_heap(snapshot, size))
		return -1;
	memcpy(snapshot->bytes, bytes, size);
	return 0;
}

void snapshot_free(struct snapshot *snapshot)
{
	if (snapshot->is_mapped)
		munmap(snapshot->bytes, snapshot->size);
	else
		free(snapshot->bytes);
	*snapshot = (struct snapshot){ 0 };
}
