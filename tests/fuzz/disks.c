// SPDX-License-Identifier: BSD-2-Clause
#include "disks.h"

#include <fcntl.h>
#include <unistd.h>

#include "device/disk.h"
#include "device/layer.h"
#include "state/copy_config.h"

#define FREE_BYTES (8 * MIB)
/* Each baked disk of this host has these, and zeros. */
#define IMAGE_SIZE MIB
#define IMAGE_DIGEST 7

static struct layer {
	uint32_t vdev;
	bool is_on_image;
	uint64_t size;
	int given, wanted; /* what it was written, and what the records say */
} layers[CONFIG_DISKS_MAX];
static size_t count;
static uint64_t blocks_used;

void disks_reset(void)
{
	for (; count; count--) {
		close_fd(&layers[count - 1].given);
		close_fd(&layers[count - 1].wanted);
	}
	blocks_used = 0;
}

static int zeros(uint64_t size)
{
	int fd = file_of((struct bytes){ 0 });

	check(!ftruncate(fd, size));
	return fd;
}

static struct layer *find(uint32_t vdev)
{
	for (size_t i = 0; i < count; i++)
		if (layers[i].vdev == vdev)
			return &layers[i];
	return NULL;
}

__typeof__(folders_open_state) __real_folders_open_state;
STAND_IN(folders_open_state);
int __wrap_folders_open_state(const char *path, struct chaos_error *error)
{
	if (!same_text(path, LAYER_FOLDER))
		return __real_folders_open_state(path, error);
	return fault_with(error) ?: zeros(0);
}

STAND_IN(thin_free_bytes);
uint64_t __wrap_thin_free_bytes(void)
{
	return FREE_BYTES;
}

/* With room for one block at a time, a record may take several writes. */
STAND_IN(thin_pool_usage);
int __wrap_thin_pool_usage(const struct thin_pool *pool UNUSED, struct thin_usage *usage)
{
	*usage = (struct thin_usage){ .used = blocks_used, .total = blocks_used + 1 };
	blocks_used++;
	return fault();
}

STAND_IN(layer_open_image);
int __wrap_layer_open_image(const struct chaos_config *config, const struct config_disk *disk,
			    int run UNUSED, struct baked_file *described)
{
	*described = (struct baked_file){ IMAGE_SIZE, IMAGE_DIGEST };
	return disk_is_baked(config, disk) ? zeros(IMAGE_SIZE) : -1;
}

static int plug(const struct config_disk *disk, int base, struct chaos_error *error)
{
	uint32_t vdev = vdev_number(disk->vdev);
	cleanup_close int file = reopen(base, O_RDONLY);
	uint64_t size = lseek(file, 0, SEEK_END);

	check(starts_with(disk->target, STATE_FOLDER) && !find(vdev) && count < COUNT_OF(layers));
	layers[count++] = (struct layer){ vdev, !(fcntl(base, F_GETFL) & O_PATH), size, zeros(size),
					  zeros(size) };
	return fault_with(error);
}

STAND_IN(disk_create);
int __wrap_disk_create(struct chaos_host *host UNUSED, const struct record_facts *guest UNUSED,
		       const struct config_disk *disk, int fd, struct chaos_error *error)
{
	check(!disk->writable);
	return plug(disk, fd, error);
}

STAND_IN(disk_create_layered);
int __wrap_disk_create_layered(struct chaos_host *host UNUSED,
			       const struct record_facts *guest UNUSED,
			       const struct config_disk *disk, int fd, struct chaos_error *error)
{
	return plug(disk, fd, error);
}

STAND_IN(private_disk_open);
int __wrap_private_disk_open(struct private_disk *private, const struct record_facts *guest UNUSED,
			     const struct config_disk *disk, int flags UNUSED,
			     struct chaos_error *error)
{
	*private = (struct private_disk){ .is_open = true,
					  .device = dup(find(vdev_number(disk->vdev))->given) };
	return fault_with(error);
}

static void check_head(struct bytes payload)
{
	const struct layer *layer;
	struct save_layer head;

	check(payload.size == sizeof(head));
	take(&payload, &head, sizeof(head));
	layer = find(head.vdev);
	check(layer && layer->size == head.size);
	check(!layer->is_on_image ||
	      ((head.flags & SAVE_LAYER_BAKED) && head.digest == IMAGE_DIGEST));
}

static void apply(uint32_t type, struct bytes payload, bool compares)
{
	static uint8_t given[SAVE_EXTENT_MAX], wanted[SAVE_EXTENT_MAX];
	ssize_t size = payload.size - sizeof(struct save_extent);
	struct save_extent extent;
	const struct layer *layer;

	take(&payload, &extent, sizeof(extent));
	layer = find(extent.vdev);
	check(layer && size >= 0 && extent.offset <= layer->size);
	check((uint64_t)size <= layer->size - extent.offset);
	if (compares) {
		check(pread(layer->given, given, size, extent.offset) == size);
		check(pread(layer->wanted, wanted, size, extent.offset) == size);
		check(!memcmp(given, wanted, size));
	} else if (type == SAVE_LAYER_DATA || !layer->is_on_image) {
		check(pwrite(layer->wanted, payload.at, size, extent.offset) == size);
	}
}

static void replay(struct records records, bool compares)
{
	size_t heads = 0;

	while (records_next(&records) && records.type != SAVE_END) {
		if (records.type == SAVE_LAYER) {
			check_head(records.payload);
			heads++;
		} else if (records.type == SAVE_BASE_DATA || records.type == SAVE_LAYER_DATA) {
			apply(records.type, records.payload, compares);
		}
	}
	check(heads == count);
}

void disks_check(struct records records)
{
	replay(records, false);
	replay(records, true);
}
