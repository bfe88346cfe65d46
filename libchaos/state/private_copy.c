// SPDX-License-Identifier: BSD-2-Clause
#include "state/private_copy.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "base/cleanup.h"
#include "state/folders.h"

/* A unikernel is quicker to copy than a file is to make. */
#define HEAP_BYTES_MAX MIB
#define CHUNK_SIZE (256 * 1024UL)

static int open_nameless(size_t size)
{
	cleanup_close int folder =
		size > HEAP_BYTES_MAX ? folders_open_state(STATE_FOLDER, NULL) : -1;

	return folder < 0 ? -1 : openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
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

static bool map_file(struct private_copy *copy, int fd, size_t size)
{
	void *bytes = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);

	if (bytes != MAP_FAILED)
		*copy = (struct private_copy){ bytes, size, .is_mapped = true };
	return bytes != MAP_FAILED;
}

/* Also for a large one when the disk is full or read-only, which must not keep guests down. */
static int on_heap(struct private_copy *copy, size_t size)
{
	*copy = (struct private_copy){ malloc(size), size, .is_mapped = false };
	return copy->bytes ? 0 : -1;
}

int private_copy_of_file(struct private_copy *copy, int fd, size_t size)
{
	int file = open_nameless(size);
	bool is_done = file >= 0 && !copy_file(fd, file, size) && map_file(copy, file, size);

	close_fd(&file);
	if (is_done || (!on_heap(copy, size) && !read_exactly(fd, copy->bytes, size, 0)))
		return 0;
	private_copy_free(copy);
	return -1;
}

int private_copy_of_bytes(struct private_copy *copy, const void *bytes, size_t size)
{
	cleanup_close int file = open_nameless(size);

	if (file >= 0 && !write_fully_at(file, bytes, size, 0) && map_file(copy, file, size))
		return 0;
	if (on_heap(copy, size))
		return -1;
	memcpy(copy->bytes, bytes, size);
	return 0;
}

void private_copy_free(struct private_copy *copy)
{
	if (copy->is_mapped)
		munmap(copy->bytes, copy->size);
	else
		free(copy->bytes);
	*copy = (struct private_copy){ 0 };
}
