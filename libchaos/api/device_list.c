// SPDX-License-Identifier: BSD-2-Clause
/* A guest's devices, with their keys as they now stand. */
#include <stdlib.h>

#include "base/error.h"
#include "device/disk.h"
#include "device/vif.h"
#include "api/act.h"
#include "state/record_config.h"

struct chaos_device {
	uint32_t id;
	char path[STORE_PATH_SIZE];
	struct noxs_keys back;
	struct noxs_keys front;
	char back_text[NOXS_FRONT_TEXT];
	char front_text[NOXS_FRONT_TEXT];
};

/* A device whose back end has gone has no keys. */
static struct chaos_device *describe(struct chaos_host *host, const struct store *store,
				     struct noxs_ioc_device name)
{
	struct chaos_device *device = calloc(1, sizeof(*device));

	if (!device)
		return NULL;
	device->id = name.id;
	device->back = (struct noxs_keys){ .text = device->back_text, .capacity = NOXS_FRONT_TEXT };
	device->front =
		(struct noxs_keys){ .text = device->front_text, .capacity = NOXS_FRONT_TEXT };
	store->path(name, device->path);
	store->read(host, name, &device->back, &device->front);
	return device;
}

static struct chaos_device **describe_all(struct chaos_host *host, const struct record_facts *guest,
					  const struct chaos_config *config, bool vifs)
{
	uint32_t count = vifs ? config->vif_count : config->disk_count;
	struct chaos_device **devices = calloc(count + 1, sizeof(struct chaos_device *));

	for (uint32_t i = 0; devices && i < count; i++) {
		devices[i] = describe(host, store_of(guest),
				      vifs ? vif_of(guest->domid, &config->vifs[i]) :
					     vbd_of(guest->domid, &config->disks[i]));
		if (!devices[i]) {
			chaos_device_list_free(devices);
			return NULL;
		}
		/* Under noxs this key is not among those that the guest sees. */
		if (!vifs)
			noxs_keys_set(&devices[i]->back, "dev", config->disks[i].vdev);
	}
	return devices;
}

struct listing {
	enum chaos_device_type type;
	struct chaos_device **devices;
};

static int list(struct chaos_host *host, struct record *record, void *context,
		struct chaos_error *error)
{
	struct chaos_config *config = record_config(record, error);
	struct listing *listing = context;

	if (!config)
		return -1;
	listing->devices =
		describe_all(host, &record->facts, config, listing->type == CHAOS_DEVICE_VIF);
	config_free(config);
	return listing->devices ? 0 : error_no_memory(error);
}

struct chaos_device **chaos_device_list(const struct chaos_guest *guest,
					enum chaos_device_type type, struct chaos_error *error)
{
	struct listing listing = { .type = type };

	if (type != CHAOS_DEVICE_VIF && type != CHAOS_DEVICE_DISK)
		error_set(error, CHAOS_ERROR_INVALID, "unknown device type %d", type);
	else
		act_peek(guest, list, &listing, error);
	return listing.devices;
}

void chaos_device_list_free(struct chaos_device **devices)
{
	for (size_t i = 0; devices && devices[i]; i++)
		free(devices[i]);
	free(devices);
}

uint32_t chaos_device_id(const struct chaos_device *device)
{
	return device->id;
}

const char *chaos_device_path(const struct chaos_device *device)
{
	return device->path;
}

const char *chaos_device_back_key(const struct chaos_device *device, const char *key)
{
	return noxs_keys_get(&device->back, key);
}

const char *chaos_device_front_key(const struct chaos_device *device, const char *key)
{
	return noxs_keys_get(&device->front, key);
}
