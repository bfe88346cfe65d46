// SPDX-License-Identifier: BSD-2-Clause
#include "store/store.h"

#include "core/power.h"
#include "core/span.h"

static const struct store_ops *ops;
static bool is_noxs;
static struct device *devices[STORE_MAX_DEVICES];
static struct hook *change_hooks;

void store_init(void)
{
	memset(devices, 0, sizeof(devices));
	ops = noxs_probe();
	is_noxs = ops;
	if (!ops)
		ops = xenstore_probe();
}

bool store_is_noxs(void)
{
	return is_noxs;
}

static void for_each_device(void (*act)(struct device *device))
{
	for (size_t i = 0; act && i < ARRAY_SIZE(devices); i++)
		if (devices[i])
			act(devices[i]);
}

void store_suspend(void)
{
	if (ops)
		for_each_device(ops->suspend);
}

void store_cancel_suspend(void)
{
	if (ops)
		for_each_device(ops->cancel_suspend);
}

void store_on_change(struct hook *hook)
{
	hook_add(&change_hooks, hook);
}

static void tell(struct device *device)
{
	device->changed(device);
}

/* A guest has so few devices that telling them all is simpler than finding out which. */
void store_changed(void)
{
	for_each_device(tell);
	hooks_run(change_hooks);
}

bool device_first(uint16_t type, uint32_t from, uint32_t *id)
{
	return ops && ops->first(type, from, id);
}

bool device_open(struct device *device)
{
	for (device->slot = 0; devices[device->slot];)
		if (++device->slot == STORE_MAX_DEVICES)
			panic("more than %u devices are in use", STORE_MAX_DEVICES);
	if (!ops || !ops->open(device))
		return false;
	devices[device->slot] = device;
	return true;
}

void device_close(struct device *device)
{
	ops->close(device);
	devices[device->slot] = NULL;
}

bool device_read(struct device *device, const char *key, char *value, size_t size)
{
	return ops->read(device, key, value, size);
}

bool device_read_number(struct device *device, const char *key, uint32_t max, uint32_t *number)
{
	char text[sizeof("4294967295")];

	return device_read(device, key, text, sizeof(text)) &&
	       span_to_number(span_of(text), max, number);
}

void device_write(struct device *device, const struct key_value *pairs, size_t count)
{
	ops->write(device, pairs, count);
}

void device_acknowledge(struct device *device, const char *key)
{
	if (ops->acknowledge)
		ops->acknowledge(device, key);
}
