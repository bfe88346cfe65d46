// SPDX-License-Identifier: BSD-2-Clause
#include "hotplug.h"
#include "store/keys.h"

/* Opened each time, so that this daemon never keeps the module loaded. */
static int open_noxs(struct hotplug *request)
{
	request->noxs = open(NOXS_DEVICE_PATH, O_RDWR | O_CLOEXEC);
	return request->noxs < 0 ? -1 : 0;
}

static void close_noxs(struct hotplug *request)
{
	close_fd(&request->noxs);
}

static int read_keys(struct hotplug *request, const char *const *names, struct noxs_keys *values)
{
	struct device_keys keys;

	if (device_read(request->noxs, request->device, &keys))
		return -1;
	for (; *names; names++) {
		const char *value = noxs_keys_get(&keys.hidden, *names);

		/* The back half's MTU is an earlier answer, and no request. */
		if (!value && strcmp(*names, "mtu") != 0)
			value = noxs_keys_get(&keys.back, *names);
		if (value && !noxs_keys_set(values, *names, value)) {
			errno = EINVAL;
			return -1;
		}
	}
	return 0;
}

static int write_if_same(struct hotplug *request, struct device_keys *keys)
{
	const char *serial = hotplug_key(request, NOXS_HOTPLUG_SERIAL);

	if (serial)
		noxs_keys_set(&keys->hidden, NOXS_HOTPLUG_SERIAL, serial);
	return device_write(request->noxs, request->device, keys);
}

static int write_key(struct hotplug *request, const char *name, const char *value)
{
	struct device_keys keys;

	device_keys_init(&keys);
	noxs_keys_set(&keys.hidden, name, value);
	return write_if_same(request, &keys);
}

static int write_answer(struct hotplug *request, const struct answer *answer)
{
	struct device_keys keys;

	device_keys_init(&keys);
	if (answer->mtu)
		device_set_number(&keys.back, "mtu", answer->mtu);
	if (answer->cause)
		noxs_keys_set(&keys.hidden, NOXS_HOTPLUG_ERROR, answer->cause);
	noxs_keys_set(&keys.hidden, NOXS_HOTPLUG_STATUS, answer->status);
	return write_if_same(request, &keys);
}

const struct hotplug_store store_noxs = {
	.bus = NOXS_BUS,
	.status_key = NOXS_HOTPLUG_STATUS,
	.open = open_noxs,
	.read = read_keys,
	.write = write_key,
	.answer = write_answer,
	.close = close_noxs,
};
