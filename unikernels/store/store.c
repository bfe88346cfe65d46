// SPDX-License-Identifier: BSD-2-Clause
#include "store/store.h"

#include "core/span.h"

static const struct store_ops *ops;
static bool is_noxs;

void store_init(void)
{
	ops = noxs_probe();
	is_noxs = ops;
	if (!ops)
		ops = xenstore_probe();
}

bool store_is_noxs(void)
{
	return is_noxs;
}

bool device_open(struct device *device)
{
	return ops && ops->open(device);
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
