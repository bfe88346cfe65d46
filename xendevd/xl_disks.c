// SPDX-License-Identifier: BSD-2-Clause
/*
 * Keeping xl's guests from the disks of ours. Its block script sees no noxs guest, and no user of
 * a file at all, as it looks for a hexadecimal number where losetup prints a decimal one.
 *
 * So each of its disks is looked at from when its back end appears until blkback has opened it.
 * From then on our own plugs see it. If it clashes, its back end is removed, which as a rule is
 * before the script has run, and makes xl fail.
 */
#include "disk.h"
#include "store/xenstore/xenstore.h"
#include "workers.h"

#define PAUSE_FIRST_MS 10
#define PAUSE_MOST_MS 1000

struct xl_disk {
	struct job job;
	struct hotplug_task task;
	int pause_ms;
};

/* One look at it. */
struct look {
	struct xenstore_link link;
	struct noxs_ioc_device device;
	bool is_open, writable;
	char path[PATH_MAX];
	int holder; /* the guest of ours that it clashes with, or 0 */
	bool is_unsure; /* xenstored has not said whose a domain is */
};

static struct workers watcher;

static bool read_key(struct look *look, const char *key, char *value, size_t size)
{
	return xenstore_read(&look->link, xenstore_back_key(look->device, key).text, value, size);
}

static bool is_ours(struct look *look, uint32_t domid)
{
	char empty[1];

	if (xenstore_read(&look->link, xenstore_path(XENSTORE_VM, domid).text, empty,
			  sizeof(empty)))
		return true;
	look->is_unsure |= errno == ERRNO_XENSTORED_SILENT;
	return false;
}

static void note_user(const char *bus, uint32_t domid, bool writes, void *context)
{
	struct look *look = context;

	if (domid != look->device.domid && (writes || look->writable) &&
	    (!strcmp(bus, NOXS_BUS) || is_ours(look, domid)))
		look->holder = domid;
}

/* What blkback has, which a script may have chosen, and until then what xl was asked for. */
static bool find_disk(struct look *look, const char *sysname)
{
	char text[32];
	dev_t device;

	if (!read_key(look, "mode", text, sizeof(text)))
		return false;
	look->writable = strchr(text, 'w');
	look->is_open =
		!access(formatted("/sys/bus/" XEN_BACKEND_BUS "/devices/%s/mode", sysname), F_OK);
	if (!look->is_open)
		return read_key(look, "params", look->path, sizeof(look->path));
	if (!read_key(look, "physical-device", text, sizeof(text)))
		return false;
	device = block_parse_number(text, 16);
	if (!read_line(look->path, sizeof(look->path), "/sys/dev/block/%u:%u/loop/backing_file",
		       major(device), minor(device)))
		snprintf(look->path, sizeof(look->path), "/dev/block/%u:%u", major(device),
			 minor(device));
	return true;
}

static void find_holder(struct look *look)
{
	const char *prefix = "/dev/block/";
	struct stat disk = { .st_mode = S_IFBLK };

	/* Only udev makes those links. */
	if (!strncmp(look->path, prefix, strlen(prefix)))
		disk.st_rdev = block_parse_number(look->path + strlen(prefix), 10);
	else if (look->path[0] != '/' || stat(look->path, &disk))
		return;
	sharing_visit(&disk, NOXS_BUS, note_user, look);
	if (!look->holder)
		sharing_visit(&disk, XEN_BACKEND_BUS, note_user, look);
}

/* Without its keys, xl's script cannot detach the loop device that it made. */
static int remove_backend(struct look *look)
{
	struct xenstore_writer writer = { &look->link, .folder = xenstore_back_path(look->device) };

	xenstore_let_loop_go(&look->link, look->device);
	xenstore_clear(&writer);
	return xenstore_finish(&writer);
}

/* One that only reads, and has done so since before this daemon ran, harms no data. */
static bool is_established_reader(struct look *look)
{
	return !look->writable &&
	       xenstore_has_value(&look->link, xenstore_back_key(look->device, "state"), "4");
}

/* Returns whether it needs no further look. */
static bool look_at(struct look *look, const char *sysname)
{
	bool is_quiet;

	if (is_ours(look, look->device.domid))
		return true;
	if (!find_disk(look, sysname))
		return errno != ERRNO_XENSTORED_SILENT;
	/* A plug that is under way may have looked before this was opened, and not show yet. */
	is_quiet = !vbd_is_plugging();
	find_holder(look);
	if (look->is_unsure)
		return false;
	if (!look->holder || is_established_reader(look))
		return look->is_open && is_quiet;
	if (remove_backend(look))
		return false;
	service_log("%s: refused to domain %u of another toolstack: \"%s\" is in use by domain %d",
		    sysname, look->device.domid, look->path, look->holder);
	return true;
}

static void serve(struct job *job)
{
	struct xl_disk *disk = JOB_OWNER(job, struct xl_disk);
	struct look look = { XENSTORE_LINK(XENSTORE_LIMIT_MS), .device = disk->task.device };
	bool is_done = watcher.is_stopping || look_at(&look, disk->task.sysname);

	xenstore_link_close(&look.link);
	if (disk->pause_ms < PAUSE_MOST_MS)
		disk->pause_ms += disk->pause_ms / 2;
	if (is_done || workers_submit_at(&watcher, job, monotonic_ms() + disk->pause_ms))
		free(disk);
}

void xl_disks_check(const char *sysname, UNUSED void *context)
{
	struct xl_disk wanted = { .pause_ms = PAUSE_FIRST_MS }, *disk;

	if (!hotplug_choose(&wanted.task, sysname) || wanted.task.device.type != NOXS_DEVICE_VBD)
		return;
	disk = malloc(sizeof(*disk));
	if (disk)
		*disk = wanted;
	if (!disk || workers_submit(&watcher, &disk->job)) {
		service_log("%s: cannot check who else has its disk: %m", sysname);
		free(disk);
	}
}

int xl_disks_start(struct chaos_error *error)
{
	watcher = (struct workers){ .run = serve, .least = 1, .most = 1 };
	return workers_start(&watcher, error);
}
