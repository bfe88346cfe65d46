// SPDX-License-Identifier: BSD-2-Clause
#include "device/disk.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "state/baked_store.h"
#include "base/error.h"
#include "config/vdev.h"
#include "device/plug.h"
#include "device/queues.h"

#define SECTOR_SIZE 512

int vbd_check(const struct config_disk *disk, int fd, struct chaos_error *error)
{
	struct stat status;

	if (fstat(fd, &status))
		return error_errno(error, "cannot examine disk \"%.400s\"", disk->target);
	if (!S_ISREG(status.st_mode) && !S_ISBLK(status.st_mode))
		return error_set(error, CHAOS_ERROR_INVALID,
				 "disk \"%.400s\" is neither a file nor a block device",
				 disk->target);
	if (S_ISREG(status.st_mode) && status.st_size < SECTOR_SIZE)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "disk \"%.400s\" is smaller than one sector", disk->target);
	return 0;
}

/*
 * xendevd gets the file that was checked, by way of /proc, and not a path that may have come
 * to mean another. The identity guards against this process's id having been reused.
 */
static bool fill_keys(struct device_keys *keys, const struct config_disk *disk, uint32_t number,
		      const char *role, int fd)
{
	const char *type = disk->cdrom ? "cdrom" : "disk";
	char source[48], identity[48];
	struct stat status;

	if (fstat(fd, &status))
		return false;
	snprintf(source, sizeof(source), "/proc/%d/fd/%d", getpid(), fd);
	snprintf(identity, sizeof(identity), DEVICE_IDENTITY_FORMAT, status.st_dev, status.st_ino);
	device_keys_init(keys);
	return device_set_number(&keys->back, "virtual-device", number) &&
	       noxs_keys_set(&keys->back, "device-type", type) &&
	       noxs_keys_set(&keys->hidden, NOXS_FRONT_DEFAULT "device-type", type) &&
	       noxs_keys_set(&keys->hidden, "script", PLUG_NO_SCRIPT) &&
	       noxs_keys_set(&keys->hidden, "dev", disk->vdev) &&
	       noxs_keys_set(&keys->hidden, "mode", disk->writable ? "w" : "r") &&
	       noxs_keys_set(&keys->hidden, role, source) &&
	       noxs_keys_set(&keys->hidden, "source-identity", identity);
}

struct noxs_ioc_device vbd_of(uint32_t domid, const struct config_disk *disk)
{
	return (struct noxs_ioc_device){ domid, NOXS_DEVICE_VBD, vdev_number(disk->vdev) };
}

static int create(struct chaos_host *host, const struct record_facts *guest,
		  const struct config_disk *disk, const char *role, int fd,
		  struct chaos_error *error)
{
	const struct noxs_ioc_device device = vbd_of(guest->domid, disk);
	const struct store *store = store_of(guest);
	struct device_keys keys;

	if (!fill_keys(&keys, disk, device.id, role, fd) || !queues_set_limit(&keys, guest))
		return error_errno(error, "cannot describe disk \"%.400s\"", disk->target);
	if (plug_add_and_in(host, store, device, &keys, error))
		return error_prefix(error, "disk \"%.400s\"", disk->target);
	return 0;
}

int vbd_create(struct chaos_host *host, const struct record_facts *guest,
	       const struct config_disk *disk, int fd, struct chaos_error *error)
{
	if (disk->writable && shelf_has_file(fd))
		return error_set(error, CHAOS_ERROR_INVALID,
				 "disk \"%.400s\" belongs to a baked image, which must not change",
				 disk->target);
	return create(host, guest, disk, "source", fd, error);
}

/* Under a key of its own, so that an older xendevd refuses it and does not write to it. */
int vbd_create_layered(struct chaos_host *host, const struct record_facts *guest,
		       const struct config_disk *disk, int fd, struct chaos_error *error)
{
	return create(host, guest, disk, "base", fd, error);
}
