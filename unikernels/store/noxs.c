// SPDX-License-Identifier: BSD-2-Clause
/* Devices through the device page and their control pages. Nothing here asks Dom0 and waits. */
#include "store/store.h"

#include <xen/grant_table.h>

#include "core/event.h"
#include "core/platform.h"
#include "core/power.h"

static const struct noxs_device_page *device_page;

static bool search(uint16_t type, uint32_t id, struct noxs_device *entry)
{
	uint32_t count = READ_ONCE(device_page->count);

	for (uint32_t i = 0; i < count && i < NOXS_MAX_DEVICES; i++) {
		*entry = device_page->devices[i];
		if (entry->type == type && entry->id == id)
			return true;
	}
	return false;
}

static bool find(uint16_t type, uint32_t id, struct noxs_device *entry)
{
	uint32_t generation;
	bool found;

	do {
		generation = READ_ONCE(device_page->generation);
		xen_rmb();
		found = search(type, id, entry);
		xen_rmb();
	} while ((generation & 1) || READ_ONCE(device_page->generation) != generation);
	return found;
}

static struct noxs_control_page *map_control_page(const struct noxs_device *entry)
{
	struct noxs_control_page *page = platform_spare_page();
	struct gnttab_map_grant_ref op = {
		.host_addr = (uintptr_t)page,
		.flags = GNTMAP_host_map,
		.ref = entry->grant,
		.dom = entry->backend,
	};
	long error = hypercall(__HYPERVISOR_grant_table_op, GNTTABOP_map_grant_ref, (uintptr_t)&op,
			       1, 0);

	if (error || op.status)
		panic("cannot map a control page: error %ld, status %d", error, op.status);
	return page;
}

/* Unless the back half is whole and valid, the last good copy stays. */
static enum noxs_read_result refresh(struct device *device)
{
	char text[NOXS_BACK_TEXT];
	struct noxs_keys copy = { .text = text, .capacity = sizeof(text) };
	enum noxs_read_result result = noxs_back_read(device->noxs.page, &copy);

	if (result == NOXS_READ_OK) {
		memcpy(device->noxs.back_text, text, copy.length);
		device->noxs.back.length = copy.length;
	}
	return result;
}

static void on_event(void *context)
{
	struct device *device = context;

	if (refresh(device) == NOXS_READ_OK)
		device->changed(device);
}

static bool noxs_open(struct device *device)
{
	struct noxs_device entry;

	if (!find(device->type, device->id, &entry))
		return false;
	device->backend = entry.backend;
	device->noxs.back = (struct noxs_keys){ device->noxs.back_text, NOXS_BACK_TEXT, 0, 0 };
	device->noxs.front = (struct noxs_keys){ device->noxs.front_text, DEVICE_FRONT_TEXT, 0, 0 };
	device->noxs.page = map_control_page(&entry);
	device->noxs.port = event_bind(entry.backend, entry.port);
	while (refresh(device) == NOXS_READ_BUSY)
		event_await(device->noxs.port, CLOCK_NEVER);
	event_listen(device->noxs.port, on_event, device);
	event_raise(device->noxs.port);
	return true;
}

static bool noxs_read(struct device *device, const char *key, char *value, size_t size)
{
	const char *found = noxs_keys_get(&device->noxs.back, key);
	size_t length = found ? strlen(found) : size;

	if (length >= size)
		return false;
	memcpy(value, found, length + 1);
	return true;
}

static void noxs_write(struct device *device, const struct key_value *pairs, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!noxs_keys_set(&device->noxs.front, pairs[i].key, pairs[i].value))
			panic("cannot set the key \"%s\"", pairs[i].key);
	noxs_front_write(device->noxs.page, &device->noxs.front);
	event_notify(device->noxs.port);
}

const struct store_ops *noxs_probe(void)
{
	static const struct store_ops ops = {
		.open = noxs_open,
		.read = noxs_read,
		.write = noxs_write,
	};
	struct noxs_device entry;

	device_page = platform_map_device_page();
	return device_page && find(NOXS_DEVICE_SYSCTL, 0, &entry) ? &ops : NULL;
}
