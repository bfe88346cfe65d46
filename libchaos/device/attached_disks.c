// SPDX-License-Identifier: BSD-2-Clause
#include "device/attached_disks.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/block.h"
#include "base/sysfs.h"
#include "device/layer.h"
#include "noxs_ioctl.h"

#define OPEN_FLAGS (O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)
#define SETTLE_MS 30000

/* What a back end serves. */
struct served {
	dev_t top; /* its limit, or the same as the next */
	dev_t number;
	char name[NAME_MAX + 1]; /* the kernel's */
};

/* Only a disk is opened in earnest, as opening another device can set it off. */
int disk_reopen(int pin)
{
	struct stat status;

	if (fstat(pin, &status))
		return -1;
	errno = ENOTBLK;

	return S_ISREG(status.st_mode) || S_ISBLK(status.st_mode) ? reopen(pin, OPEN_FLAGS) : -1;
}

/* The number stays 0 if there is no back end, or it was never plugged in. */
static int find_served(const struct record_facts *guest, const struct config_disk *disk,
		       struct served *served)
{
	char text[64];

	errno = EIO;
	if (!read_line(text, sizeof(text), "/sys/bus/%s/devices/vbd-%u-%u/physical_device",
		       guest->store == CHAOS_STORE_NOXS ? NOXS_BUS : "xen-backend", guest->domid,
		       (unsigned int)vdev_number(disk->vdev)))
		return errno == ENOENT ? 0 : -1;
	served->top = block_parse_number(text, 16);
	served->number = block_past_limit(served->top);
	return block_name(served->number, served->name);
}

/* It fails with ENOENT if the path leads to another file. */
static int open_if_served(const char *path, const struct served *served)
{
	cleanup_close int pin = open(path, O_PATH | O_CLOEXEC);
	struct stat status;
	int is_served = 1;

	if (pin < 0 || fstat(pin, &status))
		is_served = -1;
	else if (served->number && S_ISBLK(status.st_mode))
		is_served = status.st_rdev == served->number;
	else if (served->number)
		is_served = loop_has_file(served->name, &status);
	if (is_served > 0)
		return disk_reopen(pin);
	if (!is_served || errno == ENOTDIR)
		errno = ENOENT;
	return -1;
}

int disk_open_served(const struct record_facts *guest, const struct config_disk *disk,
		     struct chaos_error *error)
{
	struct served served = { 0 };
	int fd = -1;

	if (!find_served(guest, disk, &served) && served.number)
		fd = block_open(served.number, OPEN_FLAGS);
	if (fd < 0)
		return error_errno(error, "cannot open the device of disk \"%.400s\"",
				   disk->target);
	return fd;
}

static int follow(struct config_disk *disk, const struct served *served, struct chaos_error *error)
{
	char path[PATH_MAX], *target;
	cleanup_close int fd = -1;

	if (!read_line(path, sizeof(path), "/sys/block/%s/loop/backing_file", served->name))
		snprintf(path, sizeof(path), "/dev/%s", served->name);
	fd = open_if_served(path, served);
	if (fd < 0 && errno == ENOENT)
		return error_set(
			error, CHAOS_ERROR_NOT_FOUND,
			"disk \"%.400s\" has been removed or replaced, so its data would go "
			"with the guest (copy it from /dev/%s)",
			disk->target, served->name);
	if (fd < 0)
		return error_errno(error, "cannot open disk \"%.400s\"", path);
	target = strdup(path);
	if (!target)
		return error_no_memory(error);
	free(disk->target);
	disk->target = target;
	return take_fd(&fd);
}

int disk_open_attached(struct attached_disk *attached, const struct record_facts *guest,
		       struct config_disk *disk, struct chaos_error *error)
{
	struct served served = { 0 };
	int fd;

	if (find_served(guest, disk, &served))
		return error_errno(error, "cannot find the device of disk \"%.400s\"",
				   disk->target);
	fd = *disk->script ? block_open(served.number, OPEN_FLAGS) :
			     open_if_served(disk->target, &served);
	if (fd < 0 && errno == ENOENT && served.number && !*disk->script)
		fd = follow(disk, &served, error);
	else if (fd < 0)
		error_errno(error, "cannot open disk \"%.400s\"", disk->target);
	*attached = (struct attached_disk){ disk, fd, served.top };
	return fd < 0 ? -1 : 0;
}

int disks_open(struct attached_disks *attached, const struct record_facts *guest,
	       struct chaos_config *config, struct chaos_error *error)
{
	for (uint32_t i = 0; i < config->disk_count; i++) {
		if (!config->disks[i].writable || disk_is_private(config, &config->disks[i]))
			continue;
		if (disk_open_attached(&attached->disks[attached->count], guest, &config->disks[i],
				       error))
			return -1;
		attached->count++;
	}
	return 0;
}

void disks_close(struct attached_disks *attached)
{
	while (attached->count)
		close_fd(&attached->disks[--attached->count].fd);
}

void disks_leave_to_scripts(struct attached_disks *attached)
{
	for (struct attached_disk *disk = attached->disks; disk < attached->disks + attached->count;
	     disk++) {
		if (*disk->config->script && disk->fd >= 0) {
			fsync(disk->fd);
			close_fd(&disk->fd);
		}
	}
}

/* Not fdatasync(), as a restore goes by a file's time too. */
int disks_flush(const struct attached_disks *attached, struct chaos_error *error)
{
	for (uint32_t i = 0; i < attached->count; i++)
		if (attached->disks[i].fd >= 0 && fsync(attached->disks[i].fd))
			return error_errno(error, "cannot flush disk \"%.400s\"",
					   attached->disks[i].config->target);
	return 0;
}

int disks_settle(const struct attached_disks *attached, struct chaos_error *error)
{
	int64_t deadline_ms = monotonic_ms() + SETTLE_MS;

	for (uint32_t i = 0; i < attached->count; i++) {
		while (block_is_being_written(attached->disks[i].served)) {
			if (monotonic_ms() >= deadline_ms)
				return error_set(error, CHAOS_ERROR_TIMEOUT,
						 "disk \"%.400s\" was still busy after %d s",
						 attached->disks[i].config->target,
						 SETTLE_MS / 1000);
			usleep(1000);
		}
	}
	return 0;
}

void disks_forget(const struct files *files)
{
	for (uint32_t i = 0; i < files->count; i++) {
		cleanup_close int fd =
			files->labels[i].role == FILE_DISK ? disk_reopen(files->fds[i]) : -1;

		if (fd >= 0)
			posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
	}
}
