// SPDX-License-Identifier: BSD-2-Clause
/*
 * The snapshot holds two loop devices: the base, and a file with no name for what is written.
 * Its removal is asked for at once and put off until its last close, which then frees all three.
 */
#include "layer.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/dm-ioctl.h>
#include <linux/fs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"
#include "base/uuid.h"
#include "loop.h"
#include "service.h"
#include "sharing.h"
#include "state/folders.h"

#define CONTROL "/dev/mapper/control"
#define LAYER_FOLDER STATE_FOLDER "/layers"
#define PREFIX "chaos-layer-"
#define USER_FORMAT PREFIX "%u-%u-"
#define SECTOR_SIZE 512
/* Dom0's kernel keeps about 32 bytes for each chunk that a guest has written to. */
#define CHUNK_SECTORS 128
#define LIST_SIZE (8 * MIB)
/* libdevmapper's flags that keep every udev rule from a device, whose content is a guest's. */
#define NO_UDEV_RULES (0x6fU << 16)

struct request {
	struct dm_ioctl head;
	struct dm_target_spec target;
	char parameters[64];
};

static struct dm_ioctl head_for(const char *name, size_t size)
{
	struct dm_ioctl head = { .version = { DM_VERSION_MAJOR },
				 .data_size = size,
				 .data_start = sizeof(head) };

	snprintf(head.name, sizeof(head.name), "%s", name);
	return head;
}

static int remove_at_last_close(int control, const char *name)
{
	struct dm_ioctl head = head_for(name, sizeof(head));

	head.flags = DM_DEFERRED_REMOVE;
	head.event_nr = NO_UDEV_RULES;
	return ioctl(control, DM_DEV_REMOVE, &head);
}

static int attach_writes(uint64_t size, struct chaos_error *error)
{
	int folder = folders_open_state(LAYER_FOLDER, error), file, loop = -1;
	char path[32];

	if (folder < 0)
		return -1;
	file = openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", file);
	/* A snapshot that is full fails, and its last chunk may be a part of one. */
	if (file < 0 || resize_file(file, size + 2ULL * CHUNK_SECTORS * SECTOR_SIZE))
		error_errno(error, "cannot make its layer in " LAYER_FOLDER);
	else
		loop = loop_attach(path, true, error);
	close_fd(&file);
	close_fd(&folder);
	return loop;
}

static int load_and_open(int control, const char *name, int base, int writes, uint64_t size)
{
	struct request request = { .head = head_for(name, sizeof(request)),
				   .target = { .length = size / SECTOR_SIZE,
					       .target_type = "snapshot" } };
	struct dm_ioctl resume = head_for(name, sizeof(resume));
	struct stat below, above;
	char path[32];

	if (fstat(base, &below) || fstat(writes, &above))
		return -1;
	request.head.target_count = 1;
	snprintf(request.parameters, sizeof(request.parameters), "%u:%u %u:%u N %d",
		 major(below.st_rdev), minor(below.st_rdev), major(above.st_rdev),
		 minor(above.st_rdev), CHUNK_SECTORS);
	resume.event_nr = NO_UDEV_RULES;
	if (ioctl(control, DM_TABLE_LOAD, &request) || ioctl(control, DM_DEV_SUSPEND, &resume))
		return -1;
	snprintf(path, sizeof(path), "/dev/dm-%u", minor(resume.dev));
	return open(path, O_RDONLY | O_CLOEXEC);
}

static int make_snapshot(int base, int writes, uint64_t size, struct noxs_ioc_device user,
			 struct chaos_error *error)
{
	int control = open(CONTROL, O_RDWR | O_CLOEXEC), layer = -1;
	char name[DM_NAME_LEN], id[UUID_SIZE] = "";
	struct dm_ioctl create;

	if (control < 0)
		return error_errno(error, "cannot open " CONTROL " (is the dm-mod module loaded?)");
	/* The layer of an earlier domain with this id may not have gone yet. */
	uuid_random(id);
	snprintf(name, sizeof(name), USER_FORMAT "%s", user.domid, user.id, id);
	create = head_for(name, sizeof(create));
	if (ioctl(control, DM_DEV_CREATE, &create)) {
		error_errno(error, "cannot make a device for its layer");
	} else {
		layer = load_and_open(control, name, base, writes, size);
		if (layer < 0)
			error_errno(error, "cannot set up its layer (is dm-snapshot loaded?)");
		if (remove_at_last_close(control, name) && layer >= 0) {
			error_errno(error, "cannot tie its layer to the guest");
			close_fd(&layer);
			remove_at_last_close(control, name);
		}
	}
	close_fd(&control);
	return layer;
}

int layer_attach(const char *path, struct noxs_ioc_device user, struct chaos_error *error)
{
	int base = loop_attach(path, false, error), writes = -1, layer = -1;
	uint64_t size = 0;

	if (base >= 0 && ioctl(base, BLKGETSIZE64, &size))
		error_errno(error, "cannot find its size");
	else if (base >= 0)
		writes = attach_writes(size, error);
	if (writes >= 0)
		layer = make_snapshot(base, writes, size, user, error);
	close_fd(&writes);
	close_fd(&base);
	return layer;
}

bool layer_serves(struct noxs_ioc_device user, const char *physical_device)
{
	dev_t device = sharing_parse_device(physical_device, 16);
	char name[DM_NAME_LEN], start[48];

	snprintf(start, sizeof(start), USER_FORMAT, user.domid, user.id);
	return read_line(name, sizeof(name), "/sys/dev/block/%u:%u/dm/name", major(device),
			 minor(device)) &&
	       !strncmp(name, start, strlen(start));
}

/* One that a guest uses has had this asked for already. */
static void remove_listed(int control, const char *entry)
{
	for (const struct dm_name_list *device = (const void *)entry; device->dev;
	     device = (const void *)(entry += device->next)) {
		if (!strncmp(device->name, PREFIX, strlen(PREFIX)))
			remove_at_last_close(control, device->name);
		if (!device->next)
			break;
	}
}

void layer_sweep(void)
{
	struct dm_ioctl *list;
	int control;

	/* Opening the control device would load the module. */
	if (access("/sys/class/misc/device-mapper", F_OK))
		return;
	control = open(CONTROL, O_RDWR | O_CLOEXEC);
	list = control < 0 ? NULL : calloc(1, LIST_SIZE);
	if (list)
		*list = head_for("", LIST_SIZE);
	if (!list || ioctl(control, DM_LIST_DEVICES, list))
		service_log("cannot list the layers: %m");
	else
		remove_listed(control, (const char *)list + list->data_start);
	free(list);
	close_fd(&control);
}
