// SPDX-License-Identifier: BSD-2-Clause
/*
 * A block script gets its keys before blkback or the guest knows of the disk. The device that it
 * names then goes to xendevd as any other would, to be checked for other users and limited.
 */
#include <limits.h>
#include <sys/sysmacros.h>

#include "base/block.h"
#include "device/disk.h"
#include "device/script.h"
#include "store/xenstore/xenstore.h"

#define ALL_DISKS "/local/domain/0/backend/vbd"
#define PHYSICAL_DEVICE "physical-device"
/* What the script wrote there. */
#define SCRIPTS_DEVICE "chaos-script-device"
#define IDLE_MS 10000

/* Other back ends, xl's too, that have a disk's script and target. */
struct twins {
	struct chaos_host *host;
	const struct config_disk *disk;
	struct xenstore_path own;
	bool exist;
	unsigned long rival; /* the domain of one that rules this disk out, or ULONG_MAX */
};

struct staging {
	struct noxs_ioc_device device;
	const struct config_disk *disk;
};

/* The kernel takes up a device only in state 1. Scripts expect 2, to which it would move it. */
static void stage(struct xenstore_writer *writer, const void *context)
{
	const struct staging *staging = context;
	const struct config_disk *disk = staging->disk;

	writer->folder = xenstore_back_path(staging->device);
	xenstore_make(writer, "", staging->device.domid, XENSTORE_GUEST_READS);
	xenstore_put(writer, "state", "2");
	xenstore_put(writer, "online", "1");
	xenstore_put(writer, "frontend", "%s", xenstore_front_path(staging->device).text);
	xenstore_put(writer, "frontend-id", "%u", staging->device.domid);
	xenstore_put(writer, "script", "%s", script_path(disk->script).text);
	xenstore_put(writer, "params", "%s", disk->target);
	xenstore_put(writer, "type", "phy");
	xenstore_put(writer, "dev", "%s", disk->vdev);
	xenstore_put(writer, "mode", disk->writable ? "w" : "r");
	xenstore_put(writer, "device-type", disk->cdrom ? "cdrom" : "disk");
	xenstore_put(writer, "removable", disk->cdrom ? "1" : "0");
	xenstore_put(writer, "bootable", "1");
	xenstore_put(writer, "discard-enable", disk->writable ? "1" : "0");
	xenstore_put(writer, "specification", "xen");
}

static bool has_key(const struct twins *twins, struct xenstore_path folder, const char *key,
		    const char *wanted)
{
	char value[CONFIG_SCRIPT_TARGET_MAX + 1];

	return xenstore_read(twins->host->xenstore, xenstore_path("%s/%s", folder.text, key).text,
			     value, sizeof(value)) &&
	       !strcmp(value, wanted);
}

static void look_in_domain(struct twins *twins, const char *domain)
{
	const struct config_disk *disk = twins->disk;
	unsigned int count = 0;
	cleanup_free char **ids = xenstore_list(
		twins->host->xenstore, xenstore_path(ALL_DISKS "/%.8s", domain).text, &count);

	for (unsigned int i = 0; ids && i < count; i++) {
		struct xenstore_path folder =
			xenstore_path(ALL_DISKS "/%.8s/%.16s", domain, ids[i]);

		if (!strcmp(folder.text, twins->own.text) ||
		    !has_key(twins, folder, "params", disk->target) ||
		    !has_key(twins, folder, "script", script_path(disk->script).text))
			continue;
		twins->exist = true;
		if (disk->writable || !has_key(twins, folder, "mode", "r"))
			twins->rival = strtoul(domain, NULL, 10);
	}
}

static int find_twins(struct twins *twins, struct chaos_error *error)
{
	unsigned int count = 0;
	cleanup_free char **domains = xenstore_list(twins->host->xenstore, ALL_DISKS, &count);

	if (!domains)
		return error_errno(error, "cannot tell who uses it");
	for (unsigned int i = 0; i < count; i++)
		look_in_domain(twins, domains[i]);
	if (twins->rival != ULONG_MAX)
		return error_exists(error, "it is in use by domain %lu", twins->rival);
	return 0;
}

static void remove_key(struct chaos_host *host, struct noxs_ioc_device device, const char *key)
{
	xenstore_call(host->xenstore, XS_RM,
		      (const char *[]){ xenstore_back_key(device, key).text, NULL });
}

/* Copy a device's number from one key to another, and return it. 0 if there is none. */
static dev_t copy_number(struct chaos_host *host, struct noxs_ioc_device device, const char *from,
			 const char *to)
{
	struct device_keys keys;
	char text[32];

	device_keys_init(&keys);
	if (!xenstore_read(host->xenstore, xenstore_back_key(device, from).text, text,
			   sizeof(text)) ||
	    !noxs_keys_set(&keys.hidden, to, text) || xenstore_device_write(host, device, &keys))
		return 0;
	return block_parse_number(text, 16);
}

static int open_named(struct chaos_host *host, struct noxs_ioc_device device,
		      const struct config_disk *disk, struct chaos_error *error)
{
	dev_t number = copy_number(host, device, PHYSICAL_DEVICE, SCRIPTS_DEVICE);
	int pin;

	if (!number)
		return error_invalid(error, "script \"%s\" wrote no " PHYSICAL_DEVICE,
				     disk->script);
	remove_key(host, device, PHYSICAL_DEVICE);
	pin = block_open(number, O_PATH);
	if (pin < 0)
		return error_errno(error, "cannot open device %u:%u, which script \"%s\" named",
				   major(number), minor(number), disk->script);
	return pin;
}

int script_set_up_disk(struct chaos_host *host, const struct record_facts *guest,
		       const struct config_disk *disk, struct chaos_error *error)
{
	const struct noxs_ioc_device device = disk_address(guest->domid, disk);
	struct twins twins = { host, disk, xenstore_back_path(device), .rival = ULONG_MAX };

	if (xenstore_transact(host->xenstore, stage, &(struct staging){ device, disk }))
		return error_errno(error, "cannot write its keys");
	if (find_twins(&twins, error))
		return -1;
	if (!script_set_up(host, guest, device, error))
		return open_named(host, device, disk, error);
	/* A teardown would take the target from the other reader, as block-iscsi's does. */
	if (twins.exist)
		remove_key(host, device, XENSTORE_SCRIPT_STAGE);
	return -1;
}

void script_adopt_disk(struct chaos_host *host, struct noxs_ioc_device device)
{
	copy_number(host, device, PHYSICAL_DEVICE, SCRIPTS_DEVICE);
	script_adopt(host, device);
}

void script_release_disk(struct chaos_host *host, struct noxs_ioc_device device)
{
	dev_t number = copy_number(host, device, SCRIPTS_DEVICE, PHYSICAL_DEVICE);
	struct patience patience = { .limit_ms = IDLE_MS };

	block_await_limits(formatted(LIMIT_USER_FORMAT, device.domid, device.id));
	/* blkback closes the device only after its last request. */
	while (number && block_is_being_written(number) && !patience_nap(&patience))
		continue;
}
