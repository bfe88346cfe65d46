// SPDX-License-Identifier: BSD-2-Clause
#include "device/layer.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/block.h"
#include "base/sparse.h"
#include "base/sysfs.h"
#include "device/attached_disks.h"
#include "noxs_agent.h"
#include "state/container_config.h"
#include "state/copy_config.h"
#include "xen/control.h"

const struct config_disk container_layer = { .vdev = KEPT_LAYER };
static const struct config_disk first_layer = { .vdev = NOXS_CONTAINER_LAYER };

struct short_text layer_target(const struct config_disk *disk)
{
	return short_text(LAYER_FOLDER "/%s", disk->vdev);
}

bool disk_is_forked(const struct config_disk *disk)
{
	return !*disk->script && !strcmp(disk->target, layer_target(disk).text);
}

bool disk_is_private(const struct chaos_config *config, const struct config_disk *disk)
{
	return disk_is_forked(disk) || (!*disk->script && disk_is_baked(config, disk));
}

bool disk_is_container_layer(const struct config_disk *disk)
{
	return !strcmp(disk->vdev, container_layer.vdev) || !strcmp(disk->vdev, first_layer.vdev);
}

int private_disk_open(struct private_disk *private, const struct record_facts *guest,
		      const struct config_disk *disk, int flags, struct chaos_error *error)
{
	cleanup_close int served = disk_open_served(guest, disk, error);
	struct stat status;

	*private = (struct private_disk){ .is_open = true, .device = -1 };
	if (served < 0)
		return -1;
	private->device = reopen(served, flags | O_DIRECT);
	if (private->device < 0 || fstat(served, &status) ||
	    ioctl(served, BLKGETSIZE64, &private->size))
		return error_errno(error, "cannot open the layer of disk %s", disk->vdev);
	private->has_layer = !thin_open(&private->layer, served);
	if (!private->has_layer && errno != ENOTBLK)
		return error_errno(error, "cannot open the layer of disk %s", disk->vdev);
	if (!private->has_layer && disk->writable)
		return error_unsupported(error,
					 "release 0.1.0 made the layer of disk %s, and that kind "
					 "cannot be saved, migrated or forked",
					 disk->vdev);
	private->base = private->has_layer ? private->layer.base : status.st_rdev;
	return 0;
}

void private_disk_close(struct private_disk *private)
{
	if (!private->is_open)
		return;
	thin_close(&private->layer);
	close_fd(&private->device);
	private->is_open = false;
}

int layer_open_image(const struct chaos_config *config, const struct config_disk *disk, int run,
		     struct baked_file *described)
{
	cleanup_close int folder =
		disk_is_baked(config, disk) ? baked_store_hold(config->baked, NULL) : -1;
	cleanup_baked struct baked baked = { config->baked, .folder = folder };
	const struct config_disk *model;
	uint32_t file;

	if (folder < 0 || manifest_read(&baked, NULL))
		return -1;
	model = disk_with_vdev(baked.config, disk);
	if (!model || (run >= 0 && verify_image(run, &baked, NULL)))
		return -1;
	file = BAKED_FIRST_DISK + (model - baked.config->disks);
	*described = baked.files[file];
	return baked_file_open(&baked, file, NULL);
}

int layer_open_base(const struct chaos_config *config, const struct config_disk *disk,
		    const struct private_disk *private, struct baked_file *described)
{
	cleanup_close int file = private->base ? layer_open_image(config, disk, -1, described) : -1;
	char loop[NAME_MAX + 1];
	struct stat status;

	if (file < 0 || fstat(file, &status) || block_name(private->base, loop) ||
	    loop_has_file(loop, &status) <= 0)
		return -1;
	return take_fd(&file);
}

static struct short_text kept_name(const struct record_facts *guest, const struct config_disk *disk)
{
	return short_text(LAYER_KEPT_FORMAT, vdev_number(disk->vdev), guest->token);
}

/* Until its first restart, a container writes to its base's layer. */
static int open_written(const struct record_facts *guest, const struct config_disk *disk)
{
	int served = disk_open_served(guest, disk, NULL);

	if (served < 0 && errno == ENOENT && guest->is_container &&
	    vdev_number(disk->vdev) == vdev_number(KEPT_LAYER))
		return disk_open_served(guest, &first_layer, NULL);
	return served;
}

/* Under this name it can be found without its back end, by whoever has the record. */
static int rename_to_keep(int control, const struct record_facts *guest,
			  const struct config_disk *disk)
{
	cleanup_close int served = open_written(guest, disk);
	cleanup_thin struct thin thin = { 0 };

	if (served < 0 || thin_open(&thin, served) ||
	    mapper_rename(control, thin.name, kept_name(guest, disk).text))
		return -1;
	return take_fd(&served);
}

int layer_keep(struct chaos_host *host, const struct record_facts *guest,
	       const struct config_disk *disk, struct chaos_error *error)
{
	cleanup_close int control = mapper_open(error), layer = -1;
	const struct short_text name = kept_name(guest, disk);
	struct domain_info info;

	if (control < 0)
		return -1;
	layer = mapper_hold(control, name.text);
	/* Once its domain has gone, its id may be another's. */
	if (layer < 0 && errno == ENXIO && domain_find(host, guest, &info) > 0)
		layer = rename_to_keep(control, guest, disk);
	if (layer < 0 || mapper_cancel_removal(control, name.text))
		return error_errno(error, "cannot keep the layer of disk %s", disk->vdev);
	return take_fd(&layer);
}

int layer_hand_on(struct chaos_config *config, const struct chaos_config *before,
		  struct chaos_error *error)
{
	const struct config_disk *had = container_kept_layer(before);

	if (!before->image || container_kept_layer(config))
		return 0;
	return config_add_item(config, "disk",
			       formatted("vdev=" KEPT_LAYER ",target=%s",
					 had ? had->target : layer_target(&container_layer).text),
			       error);
}

void layer_let_go(const struct record_facts *guest, const struct config_disk *disk)
{
	cleanup_close int control = open(MAPPER_CONTROL, O_RDWR | O_CLOEXEC);

	if (control >= 0)
		mapper_remove_at_last_close(control, kept_name(guest, disk).text);
}

/* xendevd cannot, as its sandbox has the folder on another mount. A link would spoil a baked file.
 */
int layer_name_base(const struct record_facts *guest, const struct config_disk *disk, int base)
{
	const struct short_text name =
		layer_folder_file(guest->token, vdev_number(disk->vdev), LAYER_BASE);
	cleanup_close int file = -1;
	char path[PATH_MAX] = "";
	struct stat status;

	if (fstat(base, &status))
		return -1;
	if (!S_ISREG(status.st_mode))
		return 0;
	file = reopen(base, O_RDONLY);
	if (file < 0 || sparse_is_one_hole(file))
		return file < 0 ? -1 : 0;
	unlink(name.text);
	if (!status.st_nlink)
		return link_open_file(base, AT_FDCWD, name.text);
	if (readlink(formatted("/proc/self/fd/%d", base), path, sizeof(path) - 1) < 0)
		return -1;
	return symlink(path, name.text);
}
