// SPDX-License-Identifier: BSD-2-Clause
#include "guest/bake_disk.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/sparse.h"
#include "device/disk.h"
#include "device/layer_base.h"

struct copying {
	int to;
	struct stream *progress;
	struct chaos_error *error;
};

/* Returns 1 once it has filled in the error. */
static int copy_run(void *context, uint64_t offset, const char *bytes, size_t size)
{
	struct copying *copying = context;

	copying->progress->done = offset + size;
	if (!write_fully_at(copying->to, bytes, size, offset))
		return !!stream_report(copying->progress, copying->error);
	error_errno(copying->error, "cannot write to the image");
	return 1;
}

int bake_copy_file(int from, int to, struct stream *progress, struct chaos_error *error)
{
	struct copying copying = { to, progress, error };
	off_t size = lseek(from, 0, SEEK_END);
	int result;

	if (size < 0 || (uint64_t)size > BAKED_FILE_MAX)
		return error_set(error, CHAOS_ERROR_INVALID, "it has no size, or over 64 TiB");
	if (resize_file(to, size))
		return error_errno(error, "cannot write to the image");
	progress->total = size;
	result = sparse_walk(from, size, copy_run, &copying);
	progress->done = progress->total = 0;
	if (result < 0)
		return error_errno(error, "cannot read it");
	return result ? -1 : 0;
}

/* A back end goes past Dom0's cache of a block device, so that may be stale. */
static void forget_cache(int fd)
{
	posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
}

/* A block that the guest has filled with zeros hides the base's. */
static int copy_written(const struct private_disk *private, int from, int to,
			struct stream *progress, struct chaos_error *error)
{
	struct copying copying = { to, progress, error };
	cleanup_vector struct vector list = { 0 };
	int result = thin_list_written(&private->layer, &(uint32_t){ 0 }, &list);
	const struct thin_run *runs = list.items;

	progress->total = private->size;
	for (size_t i = 0; !result && i < list.count; i++) {
		uint64_t start = runs[i].first * THIN_BLOCK;
		uint64_t end = MIN(start + runs[i].count * THIN_BLOCK, private->size);

		result =
			fallocate(to, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, start, end - start) ?:
				sparse_walk_part(from, start, end, copy_run, &copying);
	}
	progress->done = progress->total = 0;
	return result < 0 ? error_errno(error, "cannot copy its layer") : -result;
}

static int copy_base(const struct layer_base *base, int to, struct stream *progress,
		     struct chaos_error *error)
{
	struct copying copying = { to, progress, error };
	int result = 0;

	if (base->size > BAKED_FILE_MAX)
		return error_invalid(error, "it has over 64 TiB");
	if (resize_file(to, base->size))
		return error_errno(error, "cannot write to the image");
	progress->total = base->size;
	for (uint64_t at = 0, end; !result && layer_base_next(base, &at, &end); at = end)
		result = sparse_walk_part(base->fd, at, end, copy_run, &copying);
	progress->done = progress->total = 0;
	return result < 0 ? error_errno(error, "cannot read it") : -result;
}

/* A device has no holes to skip, and a layer may be large and almost empty. */
static int copy_private(const struct capture *capture, const struct config_disk *disk, int from,
			int to, struct chaos_error *error)
{
	cleanup(private_disk_close) struct private_disk private = { 0 };
	struct baked_file described;
	struct layer_base base;
	int result;

	if (private_disk_open(&private, &capture->record->facts, disk, O_RDONLY, NULL) ||
	    layer_base_open(&base, &private,
			    layer_open_base(capture->config, disk, &private, &described)))
		return bake_copy_file(from, to, capture->stream, error);
	result = copy_base(&base, to, capture->stream, error);
	close_fd(&base.fd);
	if (result || !private.has_layer)
		return result;
	return copy_written(&private, from, to, capture->stream, error);
}

int bake_copy_attached(const struct capture *capture, uint32_t index, int to,
		       struct chaos_error *error)
{
	const struct record_facts *guest = &capture->record->facts;
	struct config_disk *disk = &capture->config->disks[index];
	const bool is_private = disk_is_private(capture->config, disk);
	struct attached_disk attached;
	cleanup_close int from = is_private ? disk_open_served(guest, disk, error) :
				 disk_open_attached(&attached, guest, disk, error) ?:
										     attached.fd;
	int result;

	if (from < 0)
		return -1;
	forget_cache(from);
	result = is_private ? copy_private(capture, disk, from, to, error) :
			      bake_copy_file(from, to, capture->stream, error);
	forget_cache(from);
	return result;
}
