/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The files in a tar or newc cpio archive, read in place. Anything else is one file.
 * Guests use this through ramdisk.h.
 */
#ifndef CORE_ARCHIVE_H
#define CORE_ARCHIVE_H

#include "core/base.h"

#define FILE_PATH_SIZE 512
/* The path of a file that came without an archive. */
#define LONE_FILE_PATH "ramdisk"

struct file {
	char path[FILE_PATH_SIZE]; /* without a leading "/" or "./" */
	const char *data; /* with no NUL at the end */
	size_t size;
	uint64_t modified; /* seconds since 1970, or 0 */
};

struct archive {
	/* The owner sets these, and zeroes the rest. */
	const char *bytes;
	size_t size;

	size_t offset;
	/* NULL, or what is wrong with the entry at `offset`. */
	const char *fault;
};

/* "tar" or "cpio", or NULL for a lone file. */
const char *archive_format(const struct archive *archive);

/* Step to the next regular file. False at the end, or at a fault. Then the path may be empty. */
bool archive_next(struct archive *archive, struct file *file);

#endif /* CORE_ARCHIVE_H */
