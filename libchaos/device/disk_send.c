// SPDX-License-Identifier: BSD-2-Clause
/* Writing private disks: first each base, and then the blocks that its layer has. */
#include <fcntl.h>
#include <sys/param.h>

#include "device/disk_stream.h"
#include "device/layer_base.h"

#define ROUNDS_MAX 8
#define FEW_BYTES MIB
#define SILENCE_MS 1000

struct sent_disk {
	const struct config_disk *config;
	struct private_disk private;
	struct layer_base base;
	struct save_layer head;
	uint32_t epoch; /* from which on its writes are yet to be sent */
};

static int open_disk(struct sent_disk *disk, const struct record_facts *guest,
		     const struct chaos_config *config, struct chaos_error *error)
{
	struct private_disk *private = &disk->private;
	struct baked_file image;
	int file;

	if (private_disk_open(private, guest, disk->config, O_RDONLY, error))
		return -1;
	disk->head = (struct save_layer){ .vdev = vdev_number(disk->config->vdev),
					  .flags = private->has_layer ? SAVE_LAYER_WRITTEN : 0,
					  .size = private->size };
	file = layer_open_base(config, disk->config, private, &image);
	if (file >= 0) {
		disk->head.flags |= SAVE_LAYER_BAKED;
		disk->head.digest = image.digest;
	}
	if (layer_base_open(&disk->base, private, file))
		return error_errno(error, "cannot open disk %s", disk->config->vdev);
	return 0;
}

int disk_sender_open(struct disk_sender *sender, const struct record_facts *guest,
		     const struct chaos_config *config, struct chaos_error *error)
{
	for (uint32_t i = 0; i < config->disk_count; i++) {
		struct sent_disk *disk;

		if (!disk_is_private(config, &config->disks[i]))
			continue;
		if (!sender->disks) {
			sender->disks = calloc(config->disk_count, sizeof(*sender->disks));
			sender->buffer = aligned_alloc(SAVE_PAGE_SIZE, SAVE_EXTENT_MAX);
		}
		if (!sender->disks || !sender->buffer)
			return error_no_memory(error);
		disk = &sender->disks[sender->count++];
		*disk = (struct sent_disk){ .config = &config->disks[i], .base.fd = -1 };
		if (open_disk(disk, guest, config, error))
			return -1;
	}
	return 0;
}

struct sending {
	struct stream *stream;
	const struct sent_disk *disk;
	enum save_type type;
	struct chaos_error *error;
};

/* Returns 1 once it has filled in the error. */
static int put_extent(void *context, uint64_t offset, const char *bytes, size_t size)
{
	const struct sending *sending = context;
	const struct save_extent extent = { .offset = offset, .vdev = sending->disk->head.vdev };

	return stream_put(sending->stream, sending->type, &extent, sizeof(extent), bytes, size,
			  sending->error) ||
	       stream_report(sending->stream, sending->error);
}

static int unreadable(const struct sent_disk *disk, struct chaos_error *error)
{
	return error_errno(error, "cannot read disk %s", disk->config->vdev);
}

static int send_base(struct stream *stream, const struct sent_disk *disk, struct chaos_error *error)
{
	struct sending sending = { stream, disk, SAVE_BASE_DATA, error };
	uint64_t size = disk->head.size, done = stream->done, at = 0, end;
	int64_t last_ms = monotonic_ms();
	int result = 0;

	stream->total = done + size;
	while (!result && layer_base_next(&disk->base, &at, &end)) {
		stream->done = done + at;
		result = sparse_walk_part(disk->base.fd, at, end, put_extent, &sending);
		if (!result && monotonic_ms() - last_ms >= SILENCE_MS) {
			result = put_extent(&sending, end, NULL, 0);
			last_ms = monotonic_ms();
		}
		at = end;
	}
	stream->done = stream->total;
	return result < 0 ? unreadable(disk, error) : -result;
}

static int send_run(struct disk_sender *sender, const struct sent_disk *disk, struct thin_run run,
		    struct chaos_error *error)
{
	struct sending sending = { sender->stream, disk, SAVE_LAYER_DATA, error };
	uint64_t end = MIN((run.first + run.count) * THIN_BLOCK, disk->head.size);

	for (uint64_t at = run.first * THIN_BLOCK; at < end; at += SAVE_EXTENT_MAX) {
		ssize_t size = MIN(end - at, SAVE_EXTENT_MAX);

		errno = EIO;
		if (read_fully(disk->private.device, sender->buffer, size, at) != size)
			return unreadable(disk, error);
		sender->stream->done += size;
		if (put_extent(&sending, at, sender->buffer, size))
			return -1;
	}
	return 0;
}

static int send_written(struct disk_sender *sender, struct sent_disk *disk, bool is_running,
			struct chaos_error *error)
{
	const struct thin *layer = &disk->private.layer;
	cleanup_vector struct vector list = { 0 };
	const struct thin_run *runs;

	if ((is_running && thin_begin_epoch(layer)) ||
	    thin_list_written(layer, &disk->epoch, &list))
		return error_errno(error, "cannot learn what was written to disk %s",
				   disk->config->vdev);
	runs = list.items;
	sender->stream->total = sender->stream->done;
	for (size_t i = 0; i < list.count; i++)
		sender->stream->total += runs[i].count * THIN_BLOCK;
	for (size_t i = 0; i < list.count; i++)
		if (send_run(sender, disk, runs[i], error))
			return -1;
	sender->stream->total = sender->stream->done;
	return 0;
}

static int send_round(struct disk_sender *sender, bool is_running, struct chaos_error *error)
{
	for (uint32_t i = 0; i < sender->count; i++)
		if (sender->disks[i].private.has_layer &&
		    send_written(sender, &sender->disks[i], is_running, error))
			return -1;
	return 0;
}

/* Stop when little was left, or when the guest writes as fast as this copies. */
static int send_rounds(struct disk_sender *sender, struct chaos_error *error)
{
	uint64_t before = UINT64_MAX;

	for (int round = 0; round < ROUNDS_MAX; round++) {
		uint64_t start = sender->stream->done, sent;

		if (send_round(sender, true, error))
			return -1;
		sent = sender->stream->done - start;
		if (sent <= FEW_BYTES || sent >= before)
			break;
		before = sent;
	}
	return 0;
}

int disk_sender_begin(struct disk_sender *sender, bool is_live, struct chaos_error *error)
{
	for (uint32_t i = 0; i < sender->count; i++) {
		const struct sent_disk *disk = &sender->disks[i];
		int is_wanted = 1;

		if (stream_put(sender->stream, SAVE_LAYER, &disk->head, sizeof(disk->head), NULL, 0,
			       error))
			return -1;
		if (sender->wants_base)
			is_wanted = sender->wants_base(sender->context, error);
		if (is_wanted < 0 ||
		    (is_wanted && disk->base.fd >= 0 && send_base(sender->stream, disk, error)))
			return -1;
	}
	return is_live ? send_rounds(sender, error) : 0;
}

int disk_sender_catch_up(struct disk_sender *sender, struct chaos_error *error)
{
	return send_round(sender, true, error);
}

int disk_sender_finish(struct disk_sender *sender, struct chaos_error *error)
{
	return send_round(sender, false, error);
}

void disk_sender_close(struct disk_sender *sender)
{
	while (sender->count) {
		struct sent_disk *disk = &sender->disks[--sender->count];

		close_fd(&disk->base.fd);
		private_disk_close(&disk->private);
	}
	free(take_pointer(sender->disks));
	free(take_pointer(sender->buffer));
}
