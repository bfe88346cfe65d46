// SPDX-License-Identifier: BSD-2-Clause
#include "store/keys.h"

#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>

#include "base/system.h"
#include "store/store.h"

void device_keys_init(struct device_keys *keys)
{
	keys->back = (struct noxs_keys){ .text = keys->back_text, .capacity = NOXS_BACK_TEXT };
	keys->hidden =
		(struct noxs_keys){ .text = keys->hidden_text, .capacity = NOXS_PRIVATE_TEXT };
}

bool device_set_number(struct noxs_keys *keys, const char *key, uint32_t number)
{
	char text[16];

	snprintf(text, sizeof(text), "%u", number);
	return noxs_keys_set(keys, key, text);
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

int device_plug(int noxs, struct noxs_ioc_device device, uint32_t timeout_ms)
{
	struct noxs_ioc_plug request = { .device = device, .timeout_ms = timeout_ms };

	return ioctl(noxs, NOXS_IOC_PLUG, &request);
}

int device_remove_all(int noxs, uint32_t domid)
{
	struct noxs_ioc_device all = { .domid = domid };

	return ioctl(noxs, NOXS_IOC_REMOVE, &all);
}

int device_wait(int noxs, uint32_t domid, uint16_t mask, int timeout_ms)
{
	struct noxs_ioc_wait request = { domid, mask, timeout_ms };
	int64_t deadline = monotonic_ms() + timeout_ms;
	int status;

	while ((status = ioctl(noxs, NOXS_IOC_WAIT, &request)) < 0 && errno == EINTR) {
		int64_t left = deadline - monotonic_ms();

		if (timeout_ms >= 0)
			request.timeout_ms = left > 0 ? left : 0;
	}
	return status;
}

const char *store_type_name(uint16_t type)
{
	return type == NOXS_DEVICE_VIF ? "vif" : "vbd";
}
