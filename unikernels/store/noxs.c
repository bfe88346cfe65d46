// SPDX-License-Identifier: BSD-2-Clause
/* Devices through the device page and their control pages. Nothing here asks Dom0 and waits. */
#include "store/store.h"

#include <xen/grant_table.h>

#include "core/event.h"
#include "core/platform.h"
#include "core/power.h"

static const struct noxs_device_page *device_page;
/* A consistent copy of it. */
static struct noxs_device_page listing __noinit;

static void read_listing(void)
{
	uint32_t generation;

	do {
		generation = READ_ONCE(device_page->generation);
		xen_rmb();
		listing.count = READ_ONCE(device_page->count);
		for (uint32_t i = 0; i < listing.count && i < NOXS_MAX_DEVICES; i++)
			listing.devices[i] = device_page->devices[i];
		xen_rmb();
	} while ((generation & 1) || READ_ONCE(device_page->generation) != generation);
}

/* False on a hypervisor without noxs. */
static bool map_listing(void)
{
	device_page = platform_map_device_page();
	if (device_page)
		read_listing();
	return device_page;
}

/* The device of that type with the lowest id from this one up, or NULL. */
static const struct noxs_device *find_from(uint16_t type, uint32_t id)
{
	const struct noxs_device *best = NULL;

	for (uint32_t i = 0; i < listing.count && i < NOXS_MAX_DEVICES; i++) {
		const struct noxs_device *entry = &listing.devices[i];

		if (entry->type == type && entry->id >= id && (!best || entry->id < best->id))
			best = entry;
	}
	return best;
}

static const struct noxs_device *find(uint16_t type, uint32_t id)
{
	const struct noxs_device *entry = find_from(type, id);

	return entry && entry->id == id ? entry : NULL;
}

/* A successor with the same id has another grant, as the guest still maps this one. */
static bool is_listed(const struct device *device)
{
	const struct noxs_device *entry = find(device->type, device->id);

	return entry && entry->backend == device->backend && entry->grant == device->noxs.grant;
}

static long grant_op(unsigned int op, void *argument)
{
	return hypercall(__HYPERVISOR_grant_table_op, op, (uintptr_t)argument, 1, 0);
}

/* This fails if the device has just gone. */
static bool map_control_page(struct device *device)
{
	static void *places[STORE_MAX_DEVICES];
	struct gnttab_map_grant_ref op = {
		.flags = GNTMAP_host_map,
		.ref = device->noxs.grant,
		.dom = device->backend,
	};

	if (!places[device->slot])
		places[device->slot] = platform_spare_page();
	op.host_addr = (uintptr_t)places[device->slot];
	if (grant_op(GNTTABOP_map_grant_ref, &op) || op.status)
		return false;
	device->noxs.page = places[device->slot];
	device->noxs.mapping = op.handle;
	return true;
}

static void unmap_control_page(struct device *device)
{
	struct gnttab_unmap_grant_ref op = {
		.host_addr = (uintptr_t)device->noxs.page,
		.handle = device->noxs.mapping,
	};
	long error;

	if (!device->noxs.page)
		return;
	error = grant_op(GNTTABOP_unmap_grant_ref, &op);
	if (error || op.status)
		panic("cannot unmap a control page: error %ld, status %d", error, op.status);
	device->noxs.page = NULL;
}

/* Unless the back half is whole and valid, the last good copy stays. */
static enum noxs_read_result refresh(struct device *device)
{
	char text[NOXS_BACK_TEXT];
	struct noxs_keys copy = { .text = text, .capacity = sizeof(text) };
	enum noxs_read_result result;

	if (!device->noxs.page)
		return NOXS_READ_INVALID;
	result = noxs_back_read(device->noxs.page, &copy);
	if (result == NOXS_READ_OK) {
		memcpy(device->noxs.back_text, text, copy.length);
		device->noxs.back.length = copy.length;
	}
	return result;
}

static void on_event(void *context)
{
	struct device *device = context;

	if (refresh(device) == NOXS_READ_BUSY)
		return;
	if (device->type != NOXS_DEVICE_SYSCTL) {
		device->changed(device);
		return;
	}
	/* Such events are rare, so once there has been a hot-plug, each may stand for one. */
	if (noxs_keys_get(&device->noxs.back, NOXS_SYSCTL_DEVICES_ID))
		read_listing();
	store_changed();
}

static bool noxs_first(uint16_t type, uint32_t from, uint32_t *id)
{
	const struct noxs_device *entry = find_from(type, from);

	if (entry)
		*id = entry->id;
	return entry;
}

static bool noxs_open(struct device *device)
{
	const struct noxs_device *entry = find(device->type, device->id);

	if (!entry)
		return false;
	device->backend = entry->backend;
	device->noxs.grant = entry->grant;
	device->noxs.back = (struct noxs_keys){ device->noxs.back_text, NOXS_BACK_TEXT, 0, 0 };
	device->noxs.front = (struct noxs_keys){ device->noxs.front_text, DEVICE_FRONT_TEXT, 0, 0 };
	if (device->front_text)
		device->noxs.front =
			(struct noxs_keys){ device->front_text, device->front_size, 0, 0 };
	if (!map_control_page(device))
		return false;
	device->noxs.port = event_bind(entry->backend, entry->port);
	if (!device->noxs.port) {
		unmap_control_page(device);
		return false;
	}
	while (refresh(device) == NOXS_READ_BUSY)
		event_await(device->noxs.port, CLOCK_NEVER);
	event_listen(device->noxs.port, on_event, device);
	event_raise(device->noxs.port);
	return true;
}

static void noxs_close(struct device *device)
{
	event_close(device->noxs.port);
	unmap_control_page(device);
	/* A successor may be listed already, and a stale entry must not be opened again. */
	read_listing();
}

static bool noxs_read(struct device *device, const char *key, char *value, size_t size)
{
	const char *found = noxs_keys_get(&device->noxs.back, key);
	size_t length = found ? strlen(found) : size;

	if (length >= size || !device->noxs.page || !is_listed(device))
		return false;
	memcpy(value, found, length + 1);
	return true;
}

static void noxs_write(struct device *device, const struct key_value *pairs, size_t count)
{
	if (!device->noxs.page)
		return;
	for (size_t i = 0; i < count; i++)
		if (!noxs_keys_set(&device->noxs.front, pairs[i].key, pairs[i].value))
			panic("cannot set the key \"%s\"", pairs[i].key);
	noxs_front_write(device->noxs.page, &device->noxs.front);
	event_notify(device->noxs.port);
}

/* The device may have gone meanwhile, and its grant passed to another. */
static void noxs_cancel_suspend(struct device *device)
{
	map_listing();
	if (is_listed(device))
		map_control_page(device);
	event_raise(device->noxs.port);
}

const struct store_ops *noxs_probe(void)
{
	static const struct store_ops ops = {
		.first = noxs_first,
		.open = noxs_open,
		.close = noxs_close,
		.read = noxs_read,
		.write = noxs_write,
		.suspend = unmap_control_page,
		.cancel_suspend = noxs_cancel_suspend,
	};

	return map_listing() && find(NOXS_DEVICE_SYSCTL, 0) ? &ops : NULL;
}
