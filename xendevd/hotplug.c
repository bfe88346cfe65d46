// SPDX-License-Identifier: BSD-2-Clause
#include "hotplug.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/system.h"
#include "service.h"

#define CAUSE_SIZE 256

static const struct kind {
	const char *name;
	uint16_t type;
	const char *const *keys;
	enum lane first_lane;
	enum lane (*lane)(const struct hotplug *request); /* NULL if always the first */
	int (*plug)(struct hotplug *request, struct chaos_error *error);
} kinds[] = {
	{ "vif", NOXS_DEVICE_VIF, vif_keys, LANE_LINKS, vif_lane, vif_plug },
	{ "vbd", NOXS_DEVICE_VBD, vbd_keys, LANE_DISKS, NULL, vbd_plug },
};

/* "TYPE-DOMID-ID" */
static const struct kind *parse_name(const char *sysname, struct noxs_ioc_device *device)
{
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		size_t length = strlen(kinds[i].name);
		char *end;

		if (strncmp(sysname, kinds[i].name, length) != 0 || sysname[length] != '-')
			continue;
		device->type = kinds[i].type;
		device->domid = strtoul(sysname + length + 1, &end, 10);
		if (*end != '-')
			return NULL;
		device->id = strtoul(end + 1, &end, 10);
		return *end ? NULL : &kinds[i];
	}
	return NULL;
}

enum lane hotplug_first_lane(const char *sysname)
{
	struct noxs_ioc_device device;
	const struct kind *kind = parse_name(sysname, &device);

	return kind ? kind->first_lane : LANES;
}

const char *hotplug_key(const struct hotplug *request, const char *name)
{
	const char *value = noxs_keys_get(&request->keys, name);

	return value && *value ? value : NULL;
}

static int refuse(struct hotplug *request, const struct chaos_error *error)
{
	char cause[CAUSE_SIZE] = "";
	const struct answer answer = {
		.status =
			error->code == CHAOS_ERROR_EXISTS ? NOXS_HOTPLUG_BUSY : NOXS_HOTPLUG_FAILED,
		.cause = cause,
	};

	for (size_t i = 0; error->message[i] && i < sizeof(cause) - 1; i++)
		cause[i] = noxs_is_value_char(error->message[i]) ? error->message[i] : '?';
	service_log("%s: %s", basename(request->folder), error->message);
	return request->store->answer(request, &answer);
}

static int serve(struct hotplug *request, const struct kind *kind, enum lane *lane)
{
	const struct store *store = request->store;
	struct answer answer = { .status = NOXS_HOTPLUG_CONNECTED };
	struct chaos_error error;
	const char *status;
	int result;

	/* The serial comes first, so that no key is older than the device that it names. */
	if (store->read(request, (const char *[]){ NOXS_HOTPLUG_SERIAL, store->status_key, NULL },
			&request->keys))
		return -1;
	status = hotplug_key(request, store->status_key);
	if (!status || strcmp(status, NOXS_HOTPLUG_PENDING) != 0)
		return 0;
	if (store->read(request, kind->keys, &request->keys)) {
		if (errno == ENOENT)
			return -1;
		error_errno(&error, "cannot read its keys");
		return refuse(request, &error);
	}
	if (kind->lane && kind->lane(request) != *lane) {
		*lane = kind->lane(request);
		return 0;
	}

	result = kind->plug(request, &error);
	if (result < 0)
		return refuse(request, &error);
	answer.mtu = request->mtu;
	return result == HOTPLUG_TOO_EARLY ? 0 : store->answer(request, &answer);
}

static const struct kind *open_request(struct hotplug *request, const struct store *store,
				       const char *sysname)
{
	const struct kind *kind;

	*request = (struct hotplug){ .store = store };
	kind = parse_name(sysname, &request->device);
	if (!kind)
		return NULL;
	request->type = kind->name;
	request->keys.text = request->keys_text;
	request->keys.capacity = sizeof(request->keys_text);
	snprintf(request->folder, sizeof(request->folder), "/sys/bus/%s/devices/%s", store->bus,
		 sysname);
	if (!store->open(request))
		return kind;
	if (errno != ENOENT)
		service_log("%s: cannot reach its keys: %m", sysname);
	return NULL;
}

enum lane hotplug_handle(const struct store *store, const char *sysname, enum lane lane)
{
	struct hotplug request;
	const struct kind *kind = open_request(&request, store, sysname);

	if (!kind)
		return lane;
	if (serve(&request, kind, &lane) && errno != ENOENT)
		service_log("%s: %m", sysname);
	store->close(&request);
	return lane;
}

static bool is_plugged(struct hotplug *request)
{
	const struct store *store = request->store;
	const char *status;

	if (store->read(request, (const char *[]){ store->status_key, NULL }, &request->keys))
		return false;
	status = hotplug_key(request, store->status_key);
	return status && !strcmp(status, NOXS_HOTPLUG_CONNECTED);
}

enum lane hotplug_rejoin(const struct store *store, const char *sysname, const char *bridge,
			 enum lane lane)
{
	struct hotplug request;
	const struct kind *kind = open_request(&request, store, sysname);
	struct chaos_error error;

	if (!kind)
		return lane;
	if (is_plugged(&request) && !store->read(&request, vif_keys, &request.keys)) {
		if (vif_lane(&request) != lane)
			lane = vif_lane(&request);
		else if (vif_rejoin(&request, bridge, &error))
			service_log("%s: cannot put it back: %s", sysname, error.message);
	}
	store->close(&request);
	return lane;
}
