// SPDX-License-Identifier: BSD-2-Clause
#include "hotplug.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "service.h"

#define CAUSE_SIZE 256

static const struct kind {
	const char *prefix;
	uint16_t type;
	int (*plug)(struct hotplug *request, struct chaos_error *error);
} kinds[] = {
	{ "vif-", NOXS_DEVICE_VIF, vif_plug },
	{ "vbd-", NOXS_DEVICE_VBD, vbd_plug },
};

/* "TYPE-DOMID-ID" */
static const struct kind *parse_name(const char *sysname, struct noxs_ioc_device *device)
{
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		size_t length = strlen(kinds[i].prefix);
		char *end;

		if (strncmp(sysname, kinds[i].prefix, length) != 0)
			continue;
		device->type = kinds[i].type;
		device->domid = strtoul(sysname + length, &end, 10);
		if (*end != '-')
			return NULL;
		device->id = strtoul(end + 1, &end, 10);
		return *end ? NULL : &kinds[i];
	}
	return NULL;
}

static void set_failure(struct noxs_keys *keys, const struct chaos_error *error)
{
	char cause[CAUSE_SIZE] = "";

	for (size_t i = 0; error->message[i] && i < sizeof(cause) - 1; i++)
		cause[i] = noxs_is_value_char(error->message[i]) ? error->message[i] : '?';
	noxs_keys_set(keys, NOXS_HOTPLUG_STATUS,
		      error->code == CHAOS_ERROR_EXISTS ? NOXS_HOTPLUG_BUSY : NOXS_HOTPLUG_FAILED);
	noxs_keys_set(keys, NOXS_HOTPLUG_ERROR, cause);
}

static int answer(struct hotplug *request, const struct kind *kind)
{
	struct chaos_error error;
	const char *status;

	if (device_read(request->noxs, request->device, &request->keys))
		return -1;
	status = noxs_keys_get(&request->keys.hidden, NOXS_HOTPLUG_STATUS);
	if (!status || strcmp(status, NOXS_HOTPLUG_PENDING) != 0)
		return 0;

	device_keys_init(&request->reply);
	if (kind->plug(request, &error)) {
		service_log("%s: %s", request->sysname, error.message);
		set_failure(&request->reply.hidden, &error);
	} else {
		noxs_keys_set(&request->reply.hidden, NOXS_HOTPLUG_STATUS, NOXS_HOTPLUG_CONNECTED);
	}
	return device_write(request->noxs, request->device, &request->reply);
}

void hotplug_handle(struct nl_sock *netlink, const char *sysname)
{
	struct hotplug request = { .netlink = netlink, .sysname = sysname };
	const struct kind *kind = sysname ? parse_name(sysname, &request.device) : NULL;

	if (!kind)
		return;
	/* Opened each time, so that this daemon never keeps the module loaded. */
	request.noxs = open(NOXS_DEVICE_PATH, O_RDWR | O_CLOEXEC);
	if ((request.noxs < 0 || answer(&request, kind)) && errno != ENOENT)
		service_log("%s: %m", sysname);
	close_fd(&request.noxs);
}
