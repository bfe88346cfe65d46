// SPDX-License-Identifier: BSD-2-Clause
/* Making a baked image from an export. */
#include <fcntl.h>

#include "base/error.h"
#include "base/host.h"
#include "base/system.h"
#include "state/manifest.h"

/* An export has each file's bytes in order, so one of them is open at a time. */
struct receiving {
	const struct baked *baked;
	const struct draft *draft;
	uint32_t made; /* files */
	int fd; /* of the last of them */
	uint64_t end; /* of what it has had */
	uint64_t before; /* the size of the others */
};

static int make_files(struct receiving *receiving, uint32_t count, struct chaos_error *error)
{
	const struct baked *baked = receiving->baked;

	for (; receiving->made < count; receiving->made++) {
		receiving->before += receiving->made ? baked->files[receiving->made - 1].size : 0;
		receiving->end = 0;
		close_fd(&receiving->fd);
		receiving->fd = draft_add(receiving->draft,
					  baked_file_name(baked, receiving->made).text, error);
		if (receiving->fd < 0)
			return -1;
		if (resize_file(receiving->fd, baked->files[receiving->made].size))
			return error_errno(error, "cannot write to the image");
	}
	return 0;
}

static int take_data(struct receiving *receiving, struct stream *stream, struct chaos_error *error)
{
	const struct baked_data *data = stream->payload;
	size_t size = stream->length - sizeof(*data);
	uint64_t file_size;

	if (stream->type != BAKED_DATA || stream->length <= sizeof(*data) || data->zero ||
	    data->file >= baked_file_count(receiving->baked) || data->file + 1 < receiving->made)
		return stream_refuse(stream, error);
	if (make_files(receiving, data->file + 1, error))
		return -1;
	file_size = receiving->baked->files[data->file].size;
	if (data->offset < receiving->end || data->offset > file_size ||
	    size > file_size - data->offset)
		return stream_refuse(stream, error);
	receiving->end = data->offset + size;
	stream->done = receiving->before + receiving->end;
	if (write_fully_at(receiving->fd, data + 1, size, data->offset))
		return error_errno(error, "cannot write to the image");
	return 0;
}

static int receive_files(const struct baked *baked, const struct draft *draft,
			 struct stream *stream, struct chaos_error *error)
{
	struct receiving receiving = { baked, draft, .fd = -1 };
	int result;

	for (uint32_t file = 0; file < baked_file_count(baked); file++)
		stream->total += baked->files[file].size;
	do
		result = stream_get(stream, error);
	while (!result && stream->type != SAVE_END &&
	       !(result = take_data(&receiving, stream, error)));
	if (!result)
		result = make_files(&receiving, baked_file_count(baked), error);
	close_fd(&receiving.fd);
	return result;
}

static int receive(struct baked *baked, const struct draft *draft, struct stream *stream,
		   const char *path, struct chaos_error *error)
{
	bool failed;

	if (path)
		stream->fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
	if (path && stream->fd < 0)
		return error_errno(error, "cannot open \"%.400s\"", path);
	failed = manifest_get(baked, stream, error) || receive_files(baked, draft, stream, error) ||
		 (path && stream_check_end(stream, error)) || manifest_write(baked, draft, error) ||
		 verify_image(-1, baked, error);
	if (!path)
		return failed ? -1 : 0;
	close_fd(&stream->fd);
	return failed ? error_prefix(error, "%.300s", path) : 0;
}

int chaos_baked_import(struct chaos_host *host, const char *name, const char *path, int fd,
		       chaos_progress *progress, void *context, struct chaos_error *error)
{
	cleanup_stream struct stream stream = { .fd = fd,
						.progress = progress,
						.context = context,
						.noun = "the export",
						.format = &baked_export_format };
	cleanup_baked struct baked baked = { .name = name };
	cleanup_draft struct draft draft;

	if (draft_open(&draft, name, error))
		return -1;
	baked.folder = draft.folder;
	if (receive(&baked, &draft, &stream, path, error) || draft_commit(&draft, name, error))
		return -1;
	verify_vouch(host->run, &baked);
	return 0;
}
