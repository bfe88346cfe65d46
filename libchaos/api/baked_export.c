// SPDX-License-Identifier: BSD-2-Clause
/* Writing a baked image as one stream. */
#include "base/cleanup.h"
#include "base/error.h"
#include "base/host.h"
#include "base/sparse.h"
#include "base/system.h"
#include "state/manifest.h"
#include "state/output.h"

struct sending {
	struct stream *stream;
	uint32_t file;
	uint64_t before; /* the size of the files that have gone */
	struct chaos_error *error;
};

/* Returns 1 once it has filled in the error. */
static int send_run(void *context, uint64_t offset, const char *bytes, size_t size)
{
	struct sending *sending = context;
	const struct baked_data data = { offset, sending->file, 0 };

	sending->stream->done = sending->before + offset + size;
	return stream_put(sending->stream, BAKED_DATA, &data, sizeof(data), bytes, size,
			  sending->error) ||
	       stream_report(sending->stream, sending->error);
}

static int send_image(const struct baked *baked, struct stream *stream, struct chaos_error *error)
{
	struct sending sending = { .stream = stream, .error = error };

	for (uint32_t file = 0; file < baked_file_count(baked); file++)
		stream->total += baked->files[file].size;
	if (manifest_put(baked, stream, error))
		return -1;
	for (; sending.file < baked_file_count(baked); sending.file++) {
		uint64_t size = baked->files[sending.file].size;
		int fd = baked_file_open(baked, sending.file, error);
		int result = fd < 0 ? 1 : sparse_walk(fd, size, send_run, &sending);

		close_fd(&fd);
		if (result)
			return result < 0 ? error_errno(error, "cannot read it") : -1;
		sending.before += size;
	}
	return stream_put(stream, SAVE_END, NULL, 0, NULL, 0, error);
}

static int send_to_file(int run, const struct baked *baked, struct stream *stream, const char *path,
			struct chaos_error *error)
{
	cleanup_output struct output output = OUTPUT_CLOSED;

	if (output_open(&output, run, path, error))
		return -1;
	stream->fd = output.fd;
	return send_image(baked, stream, error) ?: output_commit(&output, error);
}

int chaos_baked_export(struct chaos_host *host, const char *name, const char *path, int fd,
		       chaos_progress *progress, void *context, struct chaos_error *error)
{
	struct stream stream = { .fd = fd,
				 .progress = progress,
				 .context = context,
				 .noun = "the export",
				 .format = &baked_export_format };
	cleanup_close int folder = baked_store_hold(name, error);
	cleanup_baked struct baked baked = { name, .folder = folder };

	if (folder < 0 || manifest_read(&baked, error))
		return -1;
	if (verify_image(host->run, &baked, error) ||
	    (path ? send_to_file(host->run, &baked, &stream, path, error) :
		    send_image(&baked, &stream, error)))
		return baked_failed(&baked, error);
	return 0;
}
