// SPDX-License-Identifier: BSD-2-Clause
/* chaos network-list and block-list. Back ends are always in Dom0. */
#include "cli.h"

/* The guest writes these, so anything but a number is shown as missing: -1. */
static int front_number(const struct chaos_device *device, const char *key)
{
	const char *text = chaos_device_front_key(device, key);
	uint32_t number;

	return text && read_number(text, &number) && number <= INT_MAX ? (int)number : -1;
}

static void print_vif(const struct chaos_guest *guest UNUSED, const struct chaos_device *vif)
{
	const char *mac = chaos_device_back_key(vif, "mac");

	printf("%-3" PRIu32 " 0  %s%6" PRIu32 " %5d %6d %5d/%-11d %-30s\n", chaos_device_id(vif),
	       mac ? mac : "-", chaos_device_id(vif), front_number(vif, "state"),
	       front_number(vif, "event-channel"), front_number(vif, "tx-ring-ref"),
	       front_number(vif, "rx-ring-ref"), chaos_device_path(vif));
}

static void print_disk(const struct chaos_guest *guest, const struct chaos_device *disk)
{
	printf("%-5" PRIu32 " 0   %-6" PRIu32 " %-5d %-6d %-8d %-30s\n", chaos_device_id(disk),
	       chaos_guest_id(guest), front_number(disk, "state"),
	       front_number(disk, "event-channel"), front_number(disk, "ring-ref"),
	       chaos_device_path(disk));
}

static const struct kind {
	void (*print)(const struct chaos_guest *guest, const struct chaos_device *device);
	const char *json_key, *back_key; /* its name, as the detach verb takes it */
	const char *heading;
} kinds[] = {
	[CHAOS_DEVICE_VIF] = { print_vif, "mac", "mac",
			       "Idx BE Mac Addr.         handle state evt-ch   tx-/rx-ring-ref "
			       "BE-path                       \n" },
	[CHAOS_DEVICE_DISK] = { print_disk, "vdev", "dev",
				"Vdev  BE  handle state evt-ch ring-ref BE-path                       \n" },
};

static struct json_object *device_json(const struct kind *kind, const struct chaos_guest *guest,
				       const struct chaos_device *device)
{
	struct json_object *object = new_object_about(guest);

	put_number(object, "devid", chaos_device_id(device));
	put_string(object, kind->json_key, chaos_device_back_key(device, kind->back_key));
	put_known(object, "state", front_number(device, "state"));
	put_string(object, "backend", chaos_device_path(device));
	return object;
}

static int add_devices(const struct command *command, const struct chaos_guest *guest,
		       struct json_object *array, struct chaos_error *error)
{
	enum chaos_device_type type = command->verb->device;
	struct chaos_device **devices;

	if (!chaos_guest_id(guest))
		return 0;
	devices = chaos_device_list(guest, type, error);
	if (!devices)
		return -1;
	for (struct chaos_device **device = devices; *device; device++) {
		if (array)
			append(array, device_json(&kinds[type], guest, *device));
		else
			kinds[type].print(guest, *device);
	}
	chaos_device_list_free(devices);
	return 0;
}

static int run_list(const struct command *command)
{
	return tabulate(command, kinds[command->verb->device].heading, add_devices);
}

const struct verb verb_network_list = {
	.name = "network-list",
	.usage = "GUEST...",
	.purpose = "Show guests' vifs",
	.least = 1,
	.most = ANY,
	.run = run_list,
	.device = CHAOS_DEVICE_VIF,
	OPTIONS(JSON_OPTION),
};

const struct verb verb_block_list = {
	.name = "block-list",
	.usage = "GUEST...",
	.purpose = "Show guests' disks",
	.least = 1,
	.most = ANY,
	.run = run_list,
	.device = CHAOS_DEVICE_DISK,
	OPTIONS(JSON_OPTION),
};
