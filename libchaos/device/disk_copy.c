// SPDX-License-Identifier: BSD-2-Clause
#include "device/disk_copy.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/sparse.h"
#include "device/thin.h"

#define NAMELESS (O_TMPFILE | O_RDWR | O_CLOEXEC)
/* Between two reports, as a device's zeros make none. */
#define STRETCH (64 * MIB)

/* Of the numbers in a device's "stat" file, from 1. */
enum {
	READS = 1,
	SECTORS_WRITTEN = 7,
	DISCARDS = 12,
};

struct counts {
	uint64_t reads, writes;
};

/* The kernel counts a request as it ends, and before the guest hears of that. */
static struct counts count_requests(int device)
{
	struct counts counts = { 0 };
	char line[512] = "", *next = line;
	struct stat status;

	if (!fstat(device, &status))
		read_line(line, sizeof(line), "/sys/dev/block/%u:%u/stat", major(status.st_rdev),
			  minor(status.st_rdev));
	for (int field = 1; field <= DISCARDS; field++) {
		uint64_t number = strtoull(next, &next, 10);

		if (field == READS)
			counts.reads = number;
		if (field == SECTORS_WRITTEN || field == DISCARDS)
			counts.writes += number;
	}
	return counts;
}

/* Some drivers count nothing, and any can be told not to. */
static bool counts_requests(int device)
{
	cleanup_free void *block = aligned_alloc(SPARSE_BLOCK, SPARSE_BLOCK);
	cleanup_close int direct = reopen(device, O_RDONLY | O_DIRECT);
	uint64_t before = count_requests(device).reads;

	return block && direct >= 0 && pread(direct, block, SPARSE_BLOCK, 0) > 0 &&
	       count_requests(device).reads != before;
}

static int cannot_store(const struct disk_copy *copy, struct chaos_error *error)
{
	return error_errno(error, "cannot copy disk \"%.400s\"%s", copy->source.config->target,
			   copy->is_reflink ? "" : " to " LAYER_FOLDER);
}

struct copying {
	const struct disk_copy *copy;
	struct chaos_error *error;
};

/* Returns 1 once it has filled in the error. */
static int copy_run(void *context, uint64_t offset, const char *bytes, size_t size)
{
	const struct copying *copying = context;

	errno = ENOSPC;
	if (size > thin_free_bytes() || write_fully_at(copying->copy->file, bytes, size, offset))
		return !!cannot_store(copying->copy, copying->error);
	return 0;
}

static int copy_bytes(const struct disk_copy *copy, struct chaos_error *error)
{
	struct copying copying = { copy, error };
	int from = copy->source.fd, result = 0;
	struct stat status;

	/* blkback writes past the cache of a block device. */
	if (!fstat(from, &status) && S_ISBLK(status.st_mode))
		posix_fadvise(from, 0, 0, POSIX_FADV_DONTNEED);
	if (resize_file(copy->file, copy->size))
		return cannot_store(copy, error);
	copy->progress->total = copy->size;
	for (uint64_t at = 0; !result && (at = sparse_skip_hole(from, at, copy->size)) < copy->size;
	     at += STRETCH) {
		copy->progress->done = at;
		result =
			sparse_walk_part(from, at, MIN(at + STRETCH, copy->size), copy_run, &copying) ?:
				!!stream_report(copy->progress, error);
	}
	copy->progress->done = copy->progress->total = 0;
	if (result < 0)
		return error_errno(error, "cannot read disk \"%.400s\"",
				   copy->source.config->target);
	return -result;
}

static int reflink(const struct disk_copy *copy)
{
	return ioctl(copy->file, FICLONE, copy->source.fd);
}

/* It must be on the disk's own file system. */
static bool try_reflink(struct disk_copy *copy)
{
	char path[PATH_MAX] = "";
	struct stat status;

	if (fstat(copy->source.fd, &status) || !S_ISREG(status.st_mode) ||
	    readlink(formatted("/proc/self/fd/%d", copy->source.fd), path, sizeof(path) - 1) < 0)
		return false;
	copy->file = open(dirname(path), NAMELESS, 0600);
	if (copy->file >= 0 && reflink(copy))
		close_fd(&copy->file);
	return copy->file >= 0;
}

static int copy_first(struct disk_copy *copy, struct chaos_error *error)
{
	cleanup_close int folder = -1;

	copy->is_reflink = try_reflink(copy);
	if (copy->is_reflink)
		return 0;
	folder = folders_open_state(LAYER_FOLDER, error);
	if (folder < 0)
		return -1;
	copy->file = openat(folder, ".", NAMELESS, 0600);
	return copy->file < 0 ? cannot_store(copy, error) : copy_bytes(copy, error);
}

int disk_copy_begin(struct disk_copy *copy, const struct record_facts *guest,
		    struct config_disk *disk, struct stream *progress, struct chaos_error *error)
{
	*copy = (struct disk_copy){
		.is_open = true, .file = -1, .source.fd = -1, .progress = progress
	};
	copy->served = disk_open_served(guest, disk, error);
	if (copy->served < 0 || disk_open_attached(&copy->source, guest, disk, error))
		return -1;
	if (ioctl(copy->served, BLKGETSIZE64, &copy->size))
		return error_errno(error, "cannot find the size of disk \"%.400s\"", disk->target);
	copy->is_counted = counts_requests(copy->served);
	copy->writes = count_requests(copy->served).writes;
	return copy_first(copy, error);
}

static int copy_again(const struct disk_copy *copy, struct chaos_error *error)
{
	if (resize_file(copy->file, 0) || (copy->is_reflink && reflink(copy)))
		return cannot_store(copy, error);
	return copy->is_reflink ? 0 : copy_bytes(copy, error);
}

int disk_copy_finish(struct disk_copy *copy, struct chaos_error *error)
{
	bool is_good = copy->is_counted && count_requests(copy->served).writes == copy->writes;
	int pin;

	if (!is_good && copy_again(copy, error))
		return -1;
	/* xendevd takes no base that is open for writing. */
	pin = reopen(copy->file, O_PATH);
	if (pin < 0)
		return cannot_store(copy, error);
	close_fd(&copy->file);
	copy->file = pin;
	return 0;
}

void disk_copy_close(struct disk_copy *copy)
{
	if (!copy->is_open)
		return;
	close_fd(&copy->file);
	close_fd(&copy->source.fd);
	close_fd(&copy->served);
	copy->is_open = false;
}
