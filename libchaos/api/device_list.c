// SPDX-License-Identifier: BSD-2-Clause
/* A guest's devices, with their keys as they now stand. */
#include <stdlib.h>

#include "api/guest.h"
#include "base/error.h"
#include "base/host.h"
#include "device/device.h"
#include "noxs_control.h"
#include "state/record_config.h"
#include "store/store.h"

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
					  const struct chaos_config *config,
					  const struct device_class *class)
{
	uint32_t count = guest->is_retained ? 0 : class->count(config);
	struct chaos_device **devices = calloc(count + 1, sizeof(struct chaos_device *));

	for (uint32_t i = 0; devices && i < count; i++) {
		devices[i] = describe(host, store_of(guest),
				      device_address(class, guest->domid, config, i));
		if (!devices[i]) {
			chaos_device_list_free(devices);
			return NULL;
		}
		/* Under noxs this key is not among those that the guest sees. */
		if (class->data_name)
			noxs_keys_set(&devices[i]->back, "dev", class->data_name(config, i));
	}
	return devices;
}

struct chaos_device **chaos_device_list(const struct chaos_guest *guest,
					enum chaos_device_type type, struct chaos_error *error)
{
	const struct device_class *class = device_class_of(type, error);
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_config struct chaos_config *config = NULL;
	struct chaos_device **devices;

	if (!class || guest_open(guest, &record, RECORD_PEEK, error))
		return NULL;
	config = record_config(&record, error);
	devices = config ? describe_all(guest->host, &record.facts, config, class) : NULL;
	if (config && !devices)
		error_no_memory(error);
	guest_blame(guest, !devices, error);
	return devices;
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
