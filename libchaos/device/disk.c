// SPDX-License-Identifier: BSD-2-Clause
#include "device/disk.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/block.h"
#include "base/module.h"
#include "device/attached_disks.h"
#include "device/device.h"
#include "device/layer.h"
#include "device/plug.h"
#include "device/script.h"
#include "noxs_agent.h"
#include "state/copy_config.h"
#include "state/generation.h"
#include "store/xenstore/xenstore.h"

#define SECTOR_SIZE 512

int disk_check(const struct config_disk *disk, int fd, struct chaos_error *error)
{
	struct stat status;

	if (fstat(fd, &status))
		return error_errno(error, "cannot examine disk \"%.400s\"", disk->target);
	if (!S_ISREG(status.st_mode) && !S_ISBLK(status.st_mode))
		return error_invalid(error, "disk \"%.400s\" is neither a file nor a block device",
				     disk->target);
	if (S_ISREG(status.st_mode) && status.st_size < SECTOR_SIZE)
		return error_invalid(error, "disk \"%.400s\" is smaller than one sector",
				     disk->target);
	return 0;
}

/* What xendevd is to make a disk of. */
struct origin {
	const char *role;
	int fd;
	int snapshot; /* or -1 */
	const char *folder; /* the token under which a layer's files get names, or NULL */
};

static struct short_text identity_of(const struct config_disk *disk, const struct stat *file,
				     int snapshot)
{
	return short_text(DEVICE_IDENTITY_FORMAT "%s%s%s%s", file->st_dev, file->st_ino,
			  disk->iops ? formatted(DEVICE_IOPS "%u", disk->iops) : "",
			  disk->bps ? formatted(DEVICE_BPS "%u", disk->bps) : "",
			  snapshot >= 0 ? formatted(DEVICE_SNAPSHOT "%d", snapshot) : "",
			  *disk->script ? DEVICE_FROM_SCRIPT : "");
}

/*
 * xendevd gets the file that was checked, by way of /proc, and not a path that may have come
 * to mean another. The identity guards against this process's id having been reused.
 */
static bool fill_keys(struct device_keys *keys, const struct config_disk *disk, uint32_t number,
		      struct origin origin)
{
	const char *type = disk->cdrom ? "cdrom" : "disk";
	struct stat status;

	if (fstat(origin.fd, &status))
		return false;
	device_keys_init(keys);
	return device_set_number(&keys->back, "virtual-device", number) &&
	       noxs_keys_set(&keys->back, "device-type", type) &&
	       noxs_keys_set(&keys->hidden, NOXS_FRONT_DEFAULT "device-type", type) &&
	       script_set_key(&keys->hidden, *disk->script ? disk->script : PLUG_NO_SCRIPT) &&
	       noxs_keys_set(&keys->hidden, "dev", disk->vdev) &&
	       noxs_keys_set(&keys->hidden, "mode", disk->writable ? "w" : "r") &&
	       noxs_keys_set(&keys->hidden, origin.role,
			     formatted("/proc/%d/fd/%d", getpid(), origin.fd)) &&
	       (!origin.folder || noxs_keys_set(&keys->hidden, DEVICE_FOLDER, origin.folder)) &&
	       noxs_keys_set(&keys->hidden, "source-identity",
			     identity_of(disk, &status, origin.snapshot).text);
}

struct noxs_ioc_device disk_address(uint32_t domid, const struct config_disk *disk)
{
	return (struct noxs_ioc_device){ domid, NOXS_DEVICE_VBD, vdev_number(disk->vdev) };
}

static int create(struct chaos_host *host, const struct record_facts *guest,
		  const struct config_disk *disk, struct origin origin, struct chaos_error *error)
{
	const struct noxs_ioc_device device = disk_address(guest->domid, disk);
	struct device_keys keys;

	if (!fill_keys(&keys, disk, device.id, origin) ||
	    !queues_set_limit(&keys, guest->max_queues))
		return error_errno(error, "cannot describe disk \"%.400s\"", disk->target);
	if (plug_add_and_in(host, store_of(guest), device, &keys, error))
		return error_prefix(error, "disk \"%.400s\"", disk->target);
	return 0;
}

int disk_create(struct chaos_host *host, const struct record_facts *guest,
		const struct config_disk *disk, int fd, struct chaos_error *error)
{
	if (disk->writable && baked_store_has_file(fd))
		return error_invalid(
			error, "disk \"%.400s\" belongs to a baked image, which must not change",
			disk->target);
	return create(host, guest, disk, (struct origin){ "source", fd, -1, NULL }, error);
}

int disk_create_layered(struct chaos_host *host, const struct record_facts *guest,
			const struct config_disk *disk, int fd, struct chaos_error *error)
{
	return disk_create_forked(host, guest, disk, fd, -1, error);
}

int disk_create_forked(struct chaos_host *host, const struct record_facts *guest,
		       const struct config_disk *disk, int fd, int snapshot,
		       struct chaos_error *error)
{
	const char *folder =
		guest->has_layer_folder && disk_is_container_layer(disk) ? guest->token : NULL;

	if (create(host, guest, disk, (struct origin){ "base", fd, snapshot, folder }, error))
		return -1;
	if (folder && layer_name_base(guest, disk, fd))
		return error_errno(error, "cannot keep its layer in " LAYER_FOLDER);
	return 0;
}

void disks_await_limits(const struct record_facts *guest)
{
	if (guest->has_limits)
		block_await_limits(formatted(LIMIT_DOMAIN_FORMAT, guest->domid));
}

void disk_await_limit(uint32_t domid, const struct config_disk *disk)
{
	if (disk_is_limited(disk))
		block_await_limits(formatted(LIMIT_USER_FORMAT, domid, vdev_number(disk->vdev)));
}

static uint32_t count(const struct chaos_config *config)
{
	return config->disk_count;
}

static uint32_t id(const struct chaos_config *config, uint32_t index)
{
	return vdev_number(config->disks[index].vdev);
}

static bool is_called(const struct chaos_config *config, uint32_t index, const char *which)
{
	return vdev_number(which) == vdev_number(config->disks[index].vdev);
}

static const char *data_name(const struct chaos_config *config, uint32_t index)
{
	return config->disks[index].vdev;
}

static const char *script(const struct chaos_config *config, uint32_t index)
{
	return *config->disks[index].script ? config->disks[index].script : NULL;
}

static const struct config_disk *disk_of(const struct device *device)
{
	return &device->all->config->disks[device->index];
}

static int file_of(const struct device *device)
{
	return files_get(device->all->files, FILE_DISK, device->index);
}

static bool is_from_source(const struct device *device)
{
	return device->all->has_private_disks &&
	       disk_is_private(device->all->config, disk_of(device));
}

/* A restart goes on with what the last run wrote. */
static int keep_layer(const struct device *device, struct chaos_error *error)
{
	const struct config_disk *disk = disk_of(device);
	int layer;

	if (!device->all->predecessor)
		return error_invalid(error,
				     "disk \"%s\" is a fork's layer, which only that guest can "
				     "have (fork it, or bake it with --from)",
				     disk->target);
	layer = layer_keep(device->all->host, device->all->predecessor, disk, error);
	if (layer >= 0 && files_put(device->all->files, FILE_DISK, device->index, layer))
		return error_errno(error, "cannot keep disk \"%s\" open", disk->target);
	return layer < 0 ? -1 : 0;
}

static int open_target(const struct device *device, struct chaos_error *error)
{
	if (*disk_of(device)->script || is_from_source(device))
		return 0;
	if (disk_is_forked(disk_of(device)))
		return keep_layer(device, error);
	return files_open(device->all->files, FILE_DISK, device->index, disk_of(device)->target,
			  device->all->opener, error);
}

static int check(const struct device *device, struct chaos_error *error)
{
	if (disk_is_limited(disk_of(device)) && module_is_missing(LIMIT_MODULE))
		return block_refuse_limits(error);
	if (*disk_of(device)->script)
		return script_check(disk_of(device)->script, error);
	if (is_from_source(device))
		return 0;
	if (file_of(device) < 0)
		return error_invalid(error, "the request lacks its disks");
	return disk_check(disk_of(device), file_of(device), error);
}

static int note_limit(const struct device *device, struct chaos_error *error)
{
	(void)error;
	device->all->guest->has_limits |= disk_is_limited(disk_of(device));
	return 0;
}

/* From here on, the script's device is the disk's file. */
static int attach_by_script(const struct device *device, struct chaos_error *error)
{
	const struct config_disk *disk = disk_of(device);
	const struct devices *all = device->all;
	int pin = script_set_up_disk(all->host, all->guest, disk, error);

	if (pin < 0)
		return error_prefix(error, "disk \"%.400s\"", disk->target);
	if (files_put(all->files, FILE_DISK, device->index, pin))
		return error_errno(error, "cannot keep disk \"%.400s\" open", disk->target);
	return disk_create(all->host, all->guest, disk, pin, error);
}

static int probe(const struct device *device, struct chaos_error *error)
{
	const struct config_disk *disk = disk_of(device);

	if (*disk->script || disk_is_private(device->all->config, disk) ||
	    !disk_seems_busy(file_of(device), disk->writable))
		return 0;
	return error_exists(error, "disk \"%.400s\" is in use", disk->target);
}

static int attach(const struct device *device, struct chaos_error *error)
{
	const struct devices *all = device->all;

	if (*disk_of(device)->script)
		return attach_by_script(device, error);
	if (is_from_source(device) || (all->is_copy && disk_is_baked(all->config, disk_of(device))))
		return 0;
	if (disk_is_forked(disk_of(device)))
		return disk_create_layered(all->host, all->guest, disk_of(device), file_of(device),
					   error);
	if (all->is_arriving)
		return deferred_disk_create(all->host, all->guest, all->config, device->index,
					    file_of(device), error);
	return disk_create(all->host, all->guest, disk_of(device), file_of(device), error);
}

/* xendevd claims a block device. */
static int adopt(const struct device *device, struct chaos_error *error)
{
	const struct devices *all = device->all;
	struct config_disk *disk = &all->config->disks[device->index];
	const struct noxs_ioc_device address = disk_address(all->guest->domid, disk);
	struct attached_disk attached;
	struct device_keys keys;
	struct stat status;

	if (*disk->script)
		script_adopt_disk(all->host, address);
	if (disk_open_attached(&attached, all->guest, disk, error))
		return 0;
	if (!*disk->script && !fstat(attached.fd, &status) &&
	    fill_keys(&keys, disk, address.id,
		      (struct origin){ "source", attached.fd, -1, NULL })) {
		plug_adopt(all->host, address, &keys, S_ISBLK(status.st_mode));
		if (S_ISREG(status.st_mode))
			xenstore_let_loop_go(all->host->xenstore, address);
	}
	generation_advance(disk, attached.fd, error);
	close_fd(&attached.fd);
	return 0;
}

static int commit(const struct device *device, struct chaos_error *error)
{
	if (disk_is_private(device->all->config, disk_of(device)))
		return 0;
	return generation_advance(disk_of(device), file_of(device), error);
}

static int release(const struct device *device, struct chaos_error *error)
{
	(void)error;
	disk_await_limit(device->all->guest->domid, disk_of(device));
	if (disk_is_forked(disk_of(device)))
		layer_let_go(device->all->guest, disk_of(device));
	else if (device->all->guest->is_container &&
		 !strcmp(disk_of(device)->vdev, NOXS_CONTAINER_LAYER))
		layer_let_go(device->all->guest, &container_layer);
	return 0;
}

static int list_claims(const struct device *device)
{
	const struct config_disk *disk = disk_of(device);
	char key[CLAIM_KEY_SIZE], what[420];
	struct stat status;

	if (*disk->script)
		snprintf(key, sizeof(key), "script %s %s", disk->script, disk->target);
	else if (disk_is_private(device->all->config, disk) || stat(disk->target, &status))
		return 0;
	else if (S_ISBLK(status.st_mode))
		snprintf(key, sizeof(key), "device %lu", status.st_rdev);
	else
		snprintf(key, sizeof(key), "file %lu %lu", status.st_dev, status.st_ino);
	snprintf(what, sizeof(what), "disk \"%.400s\"", disk->target);
	return claim_key(device->all->claimant, key, what, !disk->writable);
}

const struct device_class disk_class = {
	.type = NOXS_DEVICE_VBD,
	.count = count,
	.steps = { [DEVICE_OPEN] = open_target,
		   [DEVICE_CHECK] = check,
		   [DEVICE_PROBE] = probe,
		   [DEVICE_CHOOSE] = note_limit,
		   [DEVICE_ATTACH] = attach,
		   [DEVICE_ADOPT] = adopt,
		   [DEVICE_COMMIT] = commit,
		   [DEVICE_RELEASE] = release },
	.list_claims = list_claims,
	.key = "disk",
	.public_type = CHAOS_DEVICE_DISK,
	.id = id,
	.is_called = is_called,
	.data_name = data_name,
	.script = script,
};
