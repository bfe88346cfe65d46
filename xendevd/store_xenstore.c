// SPDX-License-Identifier: BSD-2-Clause
/* The stock back ends. Only a folder with our status key is ours: the others are xl's. */
#include "hotplug.h"
#include "store/xenstore/xenstore.h"

struct change {
	const struct hotplug *request;
	const char *name, *value;
	const struct answer *answer; /* or NULL */
};

static int open_xenstore(struct hotplug *request)
{
	request->xenstore = XENSTORE_LINK(XENSTORE_LIMIT_MS);
	return xenstore_link_open(&request->xenstore);
}

static void close_xenstore(struct hotplug *request)
{
	xenstore_link_close(&request->xenstore);
}

static int read_keys(struct hotplug *request, const char *const *names, struct noxs_keys *values)
{
	char value[XENSTORE_PAYLOAD_MAX + 1];

	for (; *names; names++) {
		if (!xenstore_read(&request->xenstore,
				   xenstore_back_key(request->device, *names).text, value,
				   sizeof(value))) {
			if (errno != ENOENT)
				return -1;
		} else if (!noxs_keys_set(values, *names, value)) {
			errno = EINVAL;
			return -1;
		}
	}
	return 0;
}

/* A write makes every folder on its path, so none may follow the device's removal. */
static void put_if_pending(struct xenstore_writer *writer, const void *context)
{
	const struct change *change = context;
	const char *serial = hotplug_key(change->request, NOXS_HOTPLUG_SERIAL);
	const struct answer *answer = change->answer;

	writer->folder = xenstore_back_path(change->request->device);
	if (!xenstore_holds(writer, XENSTORE_PLUG_STATUS, NOXS_HOTPLUG_PENDING) ||
	    (serial && !xenstore_holds(writer, NOXS_HOTPLUG_SERIAL, serial))) {
		writer->failure = writer->failure ?: ENOENT;
		return;
	}
	xenstore_put(writer, change->name, "%s", change->value);
	if (answer && answer->cause)
		xenstore_put(writer, XENSTORE_PLUG_ERROR, "%s", answer->cause);
	if (!answer || !answer->mtu)
		return;
	xenstore_put(writer, "mtu", "%u", answer->mtu);
	xenstore_put(writer, "hotplug-status", "connected");
	/* The front end's folder can go on its own, and then it needs no MTU. */
	writer->folder = xenstore_front_path(change->request->device);
	if (xenstore_holds(writer, "", NULL))
		xenstore_put(writer, "mtu", "%u", answer->mtu);
}

static int write_key(struct hotplug *request, const char *name, const char *value)
{
	return xenstore_transact(&request->xenstore, put_if_pending,
				 &(struct change){ request, name, value, NULL });
}

static int write_answer(struct hotplug *request, const struct answer *answer)
{
	return xenstore_transact(
		&request->xenstore, put_if_pending,
		&(struct change){ request, XENSTORE_PLUG_STATUS, answer->status, answer });
}

const struct hotplug_store store_xenstore = {
	.bus = XEN_BACKEND_BUS,
	.status_key = XENSTORE_PLUG_STATUS,
	.open = open_xenstore,
	.read = read_keys,
	.write = write_key,
	.answer = write_answer,
	.close = close_xenstore,
};
