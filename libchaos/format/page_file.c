// SPDX-License-Identifier: BSD-2-Clause
#include "format/page_file.h"

#include <errno.h>

/* One of `from` and `to` is NULL. */
static int transfer(struct page_file *file, const struct save_run *run, const char *from, char *to)
{
	size_t done = 0;

	for (uint32_t first = 0, end = 0; first < run->count; first = ++end) {
		off_t offset = (file->next + first) * SAVE_PAGE_SIZE;
		ssize_t size;

		while (end < run->count && run->kinds[end] == SAVE_PAGE_DATA)
			end++;
		size = (end - first) * (ssize_t)SAVE_PAGE_SIZE;
		if (!size)
			continue;
		errno = EIO; /* if the file is short */
		if (from ? write_fully_at(file->fd, from + done, size, offset) :
			   read_fully(file->fd, to + done, size, offset) != size)
			return -1;
		done += size;
	}
	file->next += run->count;
	return 0;
}

int page_file_put(struct page_file *file, const struct save_run *run, const char *data)
{
	return transfer(file, run, data, NULL);
}

int page_file_get(struct page_file *file, const struct save_run *run, char *data)
{
	return transfer(file, run, NULL, data);
}

int page_file_finish(const struct page_file *file)
{
	return resize_file(file->fd, file->next * SAVE_PAGE_SIZE);
}
