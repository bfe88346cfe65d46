// SPDX-License-Identifier: BSD-2-Clause
/* Devices through XenStore, for a guest that was started without noxs. */
#include "core/format.h"
#include "core/span.h"
#include "noxs_identity.h"
#include "store/store.h"
#include "store/xenbus.h"

static bool watching_vifs;

/* A toolstack removes the two ends one after the other. */
static bool has_backend(uint32_t id)
{
	char key[sizeof("4294967295/backend")], back[DEVICE_PATH_SIZE], state[sizeof("255")];

	format_text(key, sizeof(key), "%u/backend", id);
	return xenbus_read("device/vif", key, back, sizeof(back)) &&
	       xenbus_read(back, "state", state, sizeof(state));
}

static bool xenstore_first(uint16_t type, uint32_t from, uint32_t *id)
{
	bool found = false;
	struct span names;

	if (type != NOXS_DEVICE_VIF)
		return false;
	if (!watching_vifs)
		xenbus_watch("device", "vif");
	watching_vifs = true;
	names = xenbus_list("device", "vif");
	for (int at = 0; at < names.length; at += (int)strlen(names.text + at) + 1) {
		uint32_t number;

		if (span_to_number(span_of(names.text + at), UINT32_MAX, &number) &&
		    number >= from && (!found || number < *id)) {
			*id = number;
			found = true;
		}
	}
	return found && has_backend(*id);
}

static bool find_vif(struct device *device)
{
	char *front = device->xenstore.front;
	char text[sizeof("65535")];
	uint32_t backend;

	format_text(front, DEVICE_PATH_SIZE, "device/vif/%u", device->id);
	if (!xenbus_read(front, "backend", device->xenstore.back, DEVICE_PATH_SIZE) ||
	    !xenbus_read(front, "backend-id", text, sizeof(text)) ||
	    !span_to_number(span_of(text), DOMID_FIRST_RESERVED - 1, &backend))
		return false;
	device->backend = backend;
	return true;
}

static bool xenstore_open(struct device *device)
{
	if (device->type == NOXS_DEVICE_SYSCTL) {
		format_text(device->xenstore.back, DEVICE_PATH_SIZE, "control");
		format_text(device->xenstore.front, DEVICE_PATH_SIZE, "data");
	} else if (device->type != NOXS_DEVICE_VIF || !find_vif(device)) {
		return false;
	}
	xenbus_watch(device->xenstore.back, device->watched_key);
	return true;
}

static void xenstore_close(struct device *device)
{
	xenbus_unwatch(device->xenstore.back, device->watched_key);
}

static bool xenstore_read(struct device *device, const char *key, char *value, size_t size)
{
	return xenbus_read(device->xenstore.back, key, value, size);
}

/* Linux's place for these keys is where toolstacks look. */
static const char *directory_for(const struct device *device, const char *key)
{
	bool is_feature =
		!strcmp(key, NOXS_SYSCTL_CAN_SUSPEND) || !strcmp(key, NOXS_SYSCTL_CAN_FORK);

	return is_feature ? "control" : device->xenstore.front;
}

static void xenstore_write(struct device *device, const struct key_value *pairs, size_t count)
{
	for (size_t i = 0; i < count; i++)
		xenbus_write(directory_for(device, pairs[i].key), pairs[i].key, pairs[i].value);
}

/* xl waits until the guest empties the key. Reading it back shows that the write has landed. */
static void xenstore_acknowledge(struct device *device, const char *key)
{
	char empty[1];

	xenbus_write(device->xenstore.back, key, "");
	xenbus_read(device->xenstore.back, key, empty, sizeof(empty));
}

const struct store_ops *xenstore_probe(void)
{
	static const struct store_ops ops = {
		.first = xenstore_first,
		.open = xenstore_open,
		.close = xenstore_close,
		.read = xenstore_read,
		.write = xenstore_write,
		.acknowledge = xenstore_acknowledge,
	};

	watching_vifs = false;
	return xenbus_init(store_changed) ? &ops : NULL;
}
