// SPDX-License-Identifier: BSD-2-Clause
/* A layer is forked by a snapshot. Any other disk is copied, and that is its children's base. */
#include "device/disk_fork.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "device/disk.h"
#include "device/disk_copy.h"
#include "device/layer.h"
#include "state/copy_config.h"

struct forked_disk {
	enum {
		DISK_SHARED, /* by its path, or its script */
		DISK_IMAGE, /* read-only, and shared by its file */
		DISK_LAYERED,
		DISK_COPIED,
	} kind;
	struct private_disk private;
	struct disk_copy copy;
	int image;
	int snapshot; /* of its layer, or -1 */
};

static int prepare_private(const struct disk_fork *fork, struct forked_disk *forked,
			   const struct config_disk *disk, struct chaos_error *error)
{
	struct baked_file described;

	if (private_disk_open(&forked->private, fork->parent, disk, O_RDONLY, error))
		return -1;
	if (!forked->private.has_layer)
		forked->image = layer_open_base(fork->config, disk, &forked->private, &described);
	forked->kind = forked->image < 0 ? DISK_LAYERED : DISK_IMAGE;
	/* A snapshot does this too, and should find little left. */
	if (forked->private.has_layer)
		fsync(forked->private.device);
	return 0;
}

/* A child opens it by its path, which must lead to what the parent has in its caches. */
static int prepare_shared(const struct disk_fork *fork, struct config_disk *disk,
			  struct chaos_error *error)
{
	struct attached_disk attached;

	if (disk_open_attached(&attached, fork->parent, disk, error))
		return -1;
	close_fd(&attached.fd);
	return 0;
}

static int prepare(const struct disk_fork *fork, struct forked_disk *forked,
		   struct config_disk *disk, struct chaos_error *error)
{
	if (disk_is_private(fork->config, disk))
		return prepare_private(fork, forked, disk, error);
	if (!disk->writable)
		return prepare_shared(fork, disk, error);
	forked->kind = DISK_COPIED;
	return disk_copy_begin(&forked->copy, fork->parent, disk, fork->progress, error);
}

int disk_fork_prepare(struct disk_fork *fork, struct chaos_error *error)
{
	uint32_t count = fork->config->disk_count;

	if (!count)
		return 0;
	fork->disks = allocate(count * sizeof(*fork->disks), error);
	if (!fork->disks)
		return -1;
	for (uint32_t i = 0; i < count; i++)
		fork->disks[i].image = fork->disks[i].snapshot = -1;
	for (uint32_t i = 0; i < count; i++)
		if (prepare(fork, &fork->disks[i], &fork->config->disks[i], error))
			return -1;
	return 0;
}

int disk_fork_freeze(struct disk_fork *fork, struct chaos_error *error)
{
	for (uint32_t i = 0; i < fork->config->disk_count; i++) {
		const struct config_disk *disk = &fork->config->disks[i];
		struct forked_disk *forked = &fork->disks[i];
		const struct thin *layer = &forked->private.layer;

		if (forked->kind == DISK_COPIED && disk_copy_finish(&forked->copy, error))
			return -1;
		if (!forked->private.has_layer || !disk->writable)
			continue;
		forked->snapshot = thin_snapshot(&layer->pool, layer->id);
		if (forked->snapshot < 0)
			return error_errno(error, "cannot take a snapshot of disk %s", disk->vdev);
	}
	return 0;
}

static int set_target(struct config_disk *disk, const char *target, struct chaos_error *error)
{
	char *copy = strdup(target);

	if (!copy)
		return error_no_memory(error);
	free(disk->target);
	disk->target = copy;
	return 0;
}

/* Its caches hold what the parent's disk had, so on any other it would corrupt that. */
static int adapt(const struct chaos_config *parent, const struct config_disk *disk,
		 struct config_disk *own, struct chaos_error *error)
{
	if (!own || strcmp(own->target, disk->target) != 0 ||
	    strcmp(own->script, disk->script) != 0)
		return error_invalid(error, "a child's disk %s must have its parent's target",
				     disk->vdev);
	if (disk_is_private(parent, disk) ? !disk_is_forked(disk) : !disk->writable)
		return 0;
	own->script[0] = '\0';
	return set_target(own, layer_target(own).text, error);
}

int disk_fork_adapt(const struct chaos_config *parent, struct chaos_config *child,
		    struct chaos_error *error)
{
	for (uint32_t i = 0; i < parent->disk_count; i++)
		if (adapt(parent, &parent->disks[i], disk_with_vdev(child, &parent->disks[i]),
			  error))
			return -1;
	return 0;
}

static int attach(const struct forked_disk *forked, const struct devices *child,
		  const struct config_disk *disk, struct chaos_error *error)
{
	switch (forked->kind) {
	case DISK_IMAGE:
		return disk_create(child->host, child->guest, disk, forked->image, error);
	case DISK_LAYERED:
		return disk_create_forked(child->host, child->guest, disk, forked->private.device,
					  forked->snapshot, error);
	case DISK_COPIED:
		return disk_create_layered(child->host, child->guest, disk, forked->copy.file,
					   error);
	default:
		return 0;
	}
}

int disk_fork_attach(const struct disk_fork *fork, const struct devices *child,
		     struct chaos_error *error)
{
	for (uint32_t i = 0; i < fork->config->disk_count; i++)
		if (attach(&fork->disks[i], child,
			   disk_with_vdev(child->config, &fork->config->disks[i]), error))
			return -1;
	return 0;
}

/* After a kill, xendevd deletes the snapshot before the pool next grows. */
void disk_fork_release(struct disk_fork *fork)
{
	for (uint32_t i = 0; fork->disks && i < fork->config->disk_count; i++) {
		struct forked_disk *forked = &fork->disks[i];

		if (forked->snapshot >= 0)
			thin_delete(&forked->private.layer.pool, forked->snapshot);
		private_disk_close(&forked->private);
		disk_copy_close(&forked->copy);
		close_fd(&forked->image);
	}
	free(take_pointer(fork->disks));
}
