// SPDX-License-Identifier: BSD-2-Clause
#include "device/write_count.h"

#include <linux/fs.h>
#include <linux/major.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/system.h"
#include "base/uuid.h"

/* Of the numbers in a device's "stat" file, from 1. */
#define SECTORS_WRITTEN 7
#define SECTORS_DISCARDED 14

struct write_count write_count_of(int fd)
{
	struct write_count count = { 0 };
	char boot[UUID_SIZE + 1], line[512], *next = line;
	struct stat status;
	uint64_t sequence;

	fsync(fd);
	if (fstat(fd, &status) || ioctl(fd, BLKGETDISKSEQ, &sequence) ||
	    !read_line(boot, sizeof(boot), "/proc/sys/kernel/random/boot_id") ||
	    !read_line(line, sizeof(line), "/sys/dev/block/%u:%u/stat", major(status.st_rdev),
		       minor(status.st_rdev)))
		return count;
	count.device = strtoull(boot, NULL, 16) << 32 | (uint32_t)sequence;
	for (int field = 1; field <= SECTORS_DISCARDED; field++) {
		uint64_t number = strtoull(next, &next, 10);

		if (field == SECTORS_WRITTEN || field == SECTORS_DISCARDED)
			count.sectors += number;
	}
	return count;
}

/* These go on counting when they are given other content. Any other starts again from 0. */
static bool is_reusable(int fd)
{
	struct stat status;

	return !fstat(fd, &status) &&
	       (major(status.st_rdev) == LOOP_MAJOR || major(status.st_rdev) == NBD_MAJOR);
}

bool write_count_has_grown(int fd, struct write_count then)
{
	struct write_count now = write_count_of(fd);

	if (!now.sectors)
		return false;
	return now.device == then.device ? now.sectors != then.sectors : !is_reusable(fd);
}
