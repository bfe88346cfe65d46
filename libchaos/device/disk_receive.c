// SPDX-License-Identifier: BSD-2-Clause
/*
 * Reading private disks, from a file or a peer that may be hostile. A disk lies above this host's
 * image if that has the same base, and otherwise its layer takes the base too.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "device/disk.h"
#include "device/disk_stream.h"
#include "format/link.h"
#include "state/copy_config.h"
#include "state/lease.h"
#include "state/record_config.h"

#define GROWTH_MS 30000

struct received_disk {
	const struct config_disk *config; /* NULL until its first record */
	struct save_layer head;
	bool has_base; /* here already */
	bool is_past_base;
	struct private_disk private;
	uint64_t stored;
};

static int index_of(const struct chaos_config *config, uint32_t vdev)
{
	for (uint32_t i = 0; i < config->disk_count; i++)
		if ((uint32_t)vdev_number(config->disks[i].vdev) == vdev)
			return i;
	return -1;
}

static int start_receiving(struct disk_receiver *receiver, struct chaos_error *error)
{
	cleanup_close int folder = folders_open_state(LAYER_FOLDER, error);

	if (folder < 0)
		return -1;
	receiver->disks = calloc(receiver->config->disk_count, sizeof(*receiver->disks));
	receiver->buffer = aligned_alloc(SAVE_PAGE_SIZE, SAVE_EXTENT_MAX);
	receiver->room = receiver->is_from_peer ? thin_free_bytes() / 2 : UINT64_MAX;
	receiver->kept_free = receiver->is_from_peer ? receiver->room / 2 : 0;
	return receiver->disks && receiver->buffer ? 0 : error_no_memory(error);
}

static int take_room(struct disk_receiver *receiver, uint64_t size, struct chaos_error *error)
{
	/* The second is for several that arrive at once. */
	if (size > receiver->room || thin_free_bytes() < receiver->kept_free)
		return error_unavailable(
			error,
			"its disks would take more than half of the free space in " LAYER_FOLDER);
	receiver->room -= size;
	return 0;
}

static int admit(struct disk_receiver *receiver, uint64_t size, struct chaos_error *error)
{
	receiver->size += size;
	if (receiver->size_most && receiver->size > receiver->size_most)
		return error_unavailable(
			error,
			"its disks are larger than chaosd.conf's incoming_maxdisk of %llu MiB",
			receiver->size_most / MIB);
	return take_room(receiver,
			 THIN_TABLE_LEAST + howmany(size, THIN_BLOCK) * THIN_TABLE_PER_BLOCK,
			 error);
}

static bool needs_layer(const struct received_disk *disk)
{
	return !disk->has_base || disk->config->writable || (disk->head.flags & SAVE_LAYER_WRITTEN);
}

/* For what its pool has reserved, which is more than it uses. */
static int charge(struct disk_receiver *receiver, struct received_disk *disk,
		  const struct thin_usage *usage, struct chaos_error *error)
{
	uint64_t more = usage->total - MIN(usage->total, disk->stored);

	disk->stored += more;
	return more ? take_room(receiver, more * THIN_BLOCK, error) : 0;
}

static int charge_first(struct disk_receiver *receiver, struct received_disk *disk,
			struct chaos_error *error)
{
	struct thin_usage usage;

	if (!needs_layer(disk))
		return 0;
	if (thin_pool_usage(&disk->private.layer.pool, &usage))
		return error_errno(error, "cannot examine the layer of disk %s",
				   disk->config->vdev);
	return charge(receiver, disk, &usage, error);
}

static int open_base(const struct disk_receiver *receiver, struct received_disk *disk)
{
	const struct save_layer *head = &disk->head;
	cleanup_close int file = -1;
	struct baked_file image;

	if (head->flags & SAVE_LAYER_BAKED)
		file = layer_open_image(receiver->config, disk->config, receiver->host->run,
					&image);
	disk->has_base = file >= 0 && image.digest == head->digest &&
			 image.size - image.size % SAVE_SECTOR_SIZE == head->size;
	if (disk->has_base)
		return take_fd(&file);
	close_fd(&file);
	file = memfd_create("zeros", MFD_CLOEXEC);
	return file < 0 || resize_file(file, head->size) ? -1 : reopen(file, O_PATH);
}

/* Under the lock, or a destroy could come between and leave the back end behind. */
static int plug(const struct disk_receiver *receiver, struct received_disk *disk,
		struct chaos_error *error)
{
	const struct record_facts *guest = &receiver->record->facts;
	cleanup_close int base = open_base(receiver, disk);
	int result;

	if (base < 0)
		return error_errno(error, "cannot make disk %s", disk->config->vdev);
	if (lease_lock(receiver->record))
		return record_lease_failed(error);
	if (!needs_layer(disk))
		result = disk_create(receiver->host, guest, disk->config, base, error);
	else
		result = disk_create_layered(receiver->host, guest, disk->config, base, error) ?:
				 private_disk_open(&disk->private, guest, disk->config, O_RDWR,
						   error);
	lease_unlock(receiver->record);
	return result;
}

static bool head_is_valid(const struct stream *stream)
{
	const struct save_layer *head = stream->payload;

	return stream->length == sizeof(*head) &&
	       !(head->flags & ~(SAVE_LAYER_BAKED | SAVE_LAYER_WRITTEN)) && head->size &&
	       head->size <= BAKED_FILE_MAX && !(head->size % SAVE_SECTOR_SIZE);
}

static int take_head(struct disk_receiver *receiver, struct stream *stream,
		     struct chaos_error *error)
{
	const struct chaos_config *config = receiver->config;
	const struct save_layer *head = stream->payload;
	int index = head_is_valid(stream) ? index_of(config, head->vdev) : -1;
	struct received_disk *disk;

	if (index < 0 || (receiver->disks && receiver->disks[index].config))
		return stream_refuse(stream, error);
	if (!disk_is_private(config, &config->disks[index]))
		return error_invalid(error,
				     "its disk %s comes with it, so \"%.400s\" cannot take that "
				     "disk's place",
				     config->disks[index].vdev, config->disks[index].target);
	if ((!receiver->disks && start_receiving(receiver, error)) ||
	    admit(receiver, head->size, error))
		return -1;
	disk = &receiver->disks[index];
	disk->config = &config->disks[index];
	disk->head = *head;
	if (plug(receiver, disk, error) || charge_first(receiver, disk, error))
		return -1;
	if (!stream->answers)
		return 0;
	return stream_put(stream->answers, MIGRATE_BASE, &(uint32_t){ !disk->has_base },
			  sizeof(uint32_t), NULL, 0, error);
}

/*
 * A write to a full pool would wait a minute before it failed, so only write what there is room
 * for. Returns how many blocks that is.
 */
static int64_t await_blocks(struct disk_receiver *receiver, struct received_disk *disk,
			    struct stream *stream, struct chaos_error *error)
{
	struct patience patience = { .limit_ms = GROWTH_MS };
	const char *vdev = disk->config->vdev;
	struct thin_usage usage;

	for (;;) {
		if (thin_pool_usage(&disk->private.layer.pool, &usage))
			return error_errno(error, "cannot examine the layer of disk %s", vdev);
		if (usage.used < usage.total)
			break;
		/* xendevd takes at most half of it. */
		if (thin_free_bytes() < 2 * THIN_BLOCK) {
			errno = ENOSPC;
			return error_errno(error, "cannot store disk %s in " LAYER_FOLDER, vdev);
		}
		if (stream_report(stream, error))
			return -1;
		if (patience_nap(&patience))
			return error_set(error, CHAOS_ERROR_TIMEOUT,
					 "the layer of disk %s has not grown in %d s (is xendevd "
					 "running?)",
					 vdev, GROWTH_MS / 1000);
	}
	if (charge(receiver, disk, &usage, error))
		return -1;
	return (int64_t)(usage.total - usage.used);
}

static int store(struct disk_receiver *receiver, struct received_disk *disk, struct stream *stream,
		 struct chaos_error *error)
{
	const struct save_extent *extent = stream->payload;
	uint64_t at = extent->offset, end = at + stream->length - sizeof(*extent);

	while (at < end) {
		int64_t blocks = await_blocks(receiver, disk, stream, error);
		uint64_t size;

		if (blocks < 0)
			return -1;
		size = MIN(end, (at / THIN_BLOCK + blocks) * THIN_BLOCK) - at;
		memcpy(receiver->buffer, (const char *)(extent + 1) + (at - extent->offset), size);
		if (write_fully_at(disk->private.device, receiver->buffer, size, at))
			return error_errno(error, "cannot store disk %s in " LAYER_FOLDER,
					   disk->config->vdev);
		at += size;
	}
	return 0;
}

/* NULL unless the record lies within a disk that has begun, and may have that kind now. */
static struct received_disk *disk_of_extent(const struct disk_receiver *receiver,
					    const struct stream *stream)
{
	const struct save_extent *extent = stream->payload;
	uint64_t size = stream->length - sizeof(*extent);
	struct received_disk *disk;
	int index;

	if (stream->length < sizeof(*extent) || size > SAVE_EXTENT_MAX || extent->zero ||
	    (extent->offset | size) % SAVE_SECTOR_SIZE)
		return NULL;
	index = index_of(receiver->config, extent->vdev);
	disk = index >= 0 && receiver->disks ? &receiver->disks[index] : NULL;
	if (!disk || !disk->config || extent->offset > disk->head.size ||
	    size > disk->head.size - extent->offset)
		return NULL;
	if (stream->type == SAVE_BASE_DATA)
		return disk->is_past_base ? NULL : disk;
	return disk->head.flags & SAVE_LAYER_WRITTEN ? disk : NULL;
}

int disk_receiver_take(void *context, struct stream *stream, struct chaos_error *error)
{
	struct disk_receiver *receiver = context;
	struct received_disk *disk;

	if (stream->type == SAVE_LAYER)
		return take_head(receiver, stream, error);
	disk = disk_of_extent(receiver, stream);
	if (!disk)
		return stream_refuse(stream, error);
	disk->is_past_base = stream->type == SAVE_LAYER_DATA;
	return disk->has_base && !disk->is_past_base ? 0 : store(receiver, disk, stream, error);
}

int disk_receiver_finish(const struct disk_receiver *receiver, const struct stream *stream,
			 struct chaos_error *error)
{
	const struct chaos_config *config = receiver->config;

	for (uint32_t i = 0; i < config->disk_count; i++)
		if (disk_is_private(config, &config->disks[i]) &&
		    (!receiver->disks || !receiver->disks[i].config))
			return error_invalid(error, "%s lacks the content of disk %s", stream->noun,
					     config->disks[i].vdev);
	return 0;
}

void disk_receiver_close(struct disk_receiver *receiver)
{
	for (uint32_t i = 0; receiver->disks && i < receiver->config->disk_count; i++)
		private_disk_close(&receiver->disks[i].private);
	free(take_pointer(receiver->disks));
	free(take_pointer(receiver->buffer));
}
