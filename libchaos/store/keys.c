// SPDX-License-Identifier: BSD-2-Clause
#include "store/keys.h"

#include <inttypes.h>
#include <sys/ioctl.h>

#include "store/store.h"

void device_keys_init(struct device_keys *keys)
{
	keys->back = (struct noxs_keys){ .text = keys->back_text, .capacity = NOXS_BACK_TEXT };
	keys->hidden =
		(struct noxs_keys){ .text = keys->hidden_text, .capacity = NOXS_PRIVATE_TEXT };
}

bool device_set_number(struct noxs_keys *keys, const char *key, uint64_t number)
{
	return noxs_keys_set(keys, key, formatted("%" PRIu64, number));
}

static int send_keys(int noxs, unsigned long command, struct noxs_ioc_device device,
		     const struct device_keys *keys)
{
	struct noxs_ioc_keys request = {
		.device = device,
		.back = { .address = (uintptr_t)keys->back.text, .length = keys->back.length },
		.hidden = { .address = (uintptr_t)keys->hidden.text,
			    .length = keys->hidden.length },
	};

	return ioctl(noxs, command, &request);
}

int device_add(int noxs, struct noxs_ioc_device device, const struct device_keys *keys)
{
	return send_keys(noxs, NOXS_IOC_ADD, device, keys);
}

int device_write(int noxs, struct noxs_ioc_device device, const struct device_keys *keys)
{
	return send_keys(noxs, NOXS_IOC_WRITE, device, keys);
}

int device_read(int noxs, struct noxs_ioc_device device, struct device_keys *keys)
{
	struct noxs_ioc_keys request = {
		.device = device,
		.back = { .address = (uintptr_t)keys->back_text, .length = NOXS_BACK_TEXT },
		.hidden = { .address = (uintptr_t)keys->hidden_text, .length = NOXS_PRIVATE_TEXT },
	};

	device_keys_init(keys);
	if (ioctl(noxs, NOXS_IOC_READ, &request))
		return -1;
	keys->back.length = request.back.length;
	keys->hidden.length = request.hidden.length;
	return 0;
}

const char *store_type_name(uint16_t type)
{
	if (type == DEVICE_TYPE_9PFS)
		return "9pfs";
	return type == NOXS_DEVICE_VIF ? "vif" : "vbd";
}
