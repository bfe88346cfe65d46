// SPDX-License-Identifier: BSD-2-Clause
#include "hotplug.h"

#define CAUSE_SIZE 256

static const struct kind {
	const char *name;
	uint16_t type;
	const char *const *keys;
	enum queue first_queue;
	enum queue (*queue)(const struct hotplug *request); /* NULL if always the first */
	int (*plug)(struct hotplug *request, struct chaos_error *error);
} kinds[] = {
	{ "vif", NOXS_DEVICE_VIF, vif_keys, QUEUE_LINKS, vif_queue, vif_plug },
	{ "vbd", NOXS_DEVICE_VBD, vbd_keys, QUEUE_DISKS, NULL, vbd_plug },
};

/* "TYPE-DOMID-ID" */
bool hotplug_choose(struct hotplug_task *task, const char *sysname)
{
	for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
		size_t length = strlen(kind->name);
		char *end;

		if (strncmp(sysname, kind->name, length) != 0 || sysname[length] != '-')
			continue;
		snprintf(task->sysname, sizeof(task->sysname), "%s", sysname);
		task->kind = kind;
		task->queue = kind->first_queue;
		task->device.type = kind->type;
		task->device.domid = strtoul(sysname + length + 1, &end, 10);
		if (*end != '-')
			return false;
		task->device.id = strtoul(end + 1, &end, 10);
		return !*end && (!task->is_rejoin || kind->type == NOXS_DEVICE_VIF);
	}
	return false;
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

static int plug(struct hotplug *request, const struct kind *kind)
{
	struct chaos_error error;
	int result = kind->plug(request, &error);
	const struct answer answer = { .status = NOXS_HOTPLUG_CONNECTED, .mtu = request->mtu };

	if (result < 0)
		return refuse(request, &error);
	return result == HOTPLUG_TOO_EARLY ? 0 : request->store->answer(request, &answer);
}

/* Returns -1 with errno if the store fails. */
static int serve(struct hotplug *request, const struct hotplug_task *task, enum queue *next)
{
	const char *wanted = task->is_rejoin ? NOXS_HOTPLUG_CONNECTED : NOXS_HOTPLUG_PENDING;
	const struct hotplug_store *store = task->store;
	const struct kind *kind = task->kind;
	struct chaos_error error;

	/* The serial comes first, so that no key is older than the device that it names. */
	if (store->read(request, (const char *[]){ NOXS_HOTPLUG_SERIAL, store->status_key, NULL },
			&request->keys))
		return -1;
	if (strcmp(hotplug_key(request, store->status_key) ?: "", wanted) != 0)
		return 0;
	if (store->read(request, kind->keys, &request->keys)) {
		if (errno == ENOENT || task->is_rejoin)
			return -1;
		error_errno(&error, "cannot read its keys");
		return refuse(request, &error);
	}
	if (kind->queue && kind->queue(request) != task->queue)
		*next = kind->queue(request);
	else if (!task->is_rejoin)
		return plug(request, kind);
	else if (vif_rejoin(request, task->bridge, &error))
		service_log("%s: cannot put it back: %s", task->sysname, error.message);
	return 0;
}

/* No uevent comes twice, so a task that xenstored has left waiting is queued again. */
static enum queue after_failure(const struct hotplug_task *task)
{
	enum queue next = errno == ERRNO_XENSTORED_SILENT ? task->queue : QUEUE_NONE;
	struct chaos_error error;

	if (errno != ENOENT) {
		error_errno(&error, "%s: cannot reach its keys", task->sysname);
		service_log("%s", error.message);
	}
	return next;
}

enum queue hotplug_serve(const struct hotplug_task *task)
{
	const struct hotplug_store *store = task->store;
	struct hotplug request = { .store = store, .device = task->device };
	enum queue next = QUEUE_NONE;

	request.keys.text = request.keys_text;
	request.keys.capacity = sizeof(request.keys_text);
	snprintf(request.folder, sizeof(request.folder), "/sys/bus/%s/devices/%s", store->bus,
		 task->sysname);
	if (store->open(&request) || serve(&request, task, &next))
		next = after_failure(task);
	store->close(&request);
	return next;
}
