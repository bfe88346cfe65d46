// SPDX-License-Identifier: BSD-2-Clause
/* The stock back ends. Only a folder with PLUG_STATUS is ours: the others are xl's. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xenstore.h>

#include "hotplug.h"

#define PLUG_STATUS "chaos-plug"
#define PLUG_ERROR "chaos-plug-error"
#define PATH_SIZE 256
#define TRANSACTION_TRIES 100

/*
 * If the socket fails, xs_open() tries /dev/xen/xenbus, which sleeps for ever without
 * xenstored. This variable names both, so the socket is then all that it tries.
 */
void store_xenstore_init(void)
{
	setenv("XENSTORED_PATH", xs_daemon_socket(), 0);
}

static int open_xenstore(struct hotplug *request)
{
	request->xenstore = xs_open(0);
	if (request->xenstore)
		return 0;
	if (errno == ENOENT)
		errno = ECONNREFUSED;
	return -1;
}

static void close_xenstore(struct hotplug *request)
{
	xs_close(request->xenstore);
}

static char *read_back(struct hotplug *request, xs_transaction_t transaction, const char *name)
{
	char path[PATH_SIZE];

	snprintf(path, sizeof(path), "/local/domain/0/backend/%s/%u/%u/%s", request->type,
		 request->device.domid, request->device.id, name);
	return xs_read(request->xenstore, transaction, path, NULL);
}

static bool write_back(struct hotplug *request, xs_transaction_t transaction, const char *name,
		       const char *value)
{
	char path[PATH_SIZE];

	snprintf(path, sizeof(path), "/local/domain/0/backend/%s/%u/%u/%s", request->type,
		 request->device.domid, request->device.id, name);
	return xs_write(request->xenstore, transaction, path, value, strlen(value));
}

static int read_keys(struct hotplug *request, const char *const *names, struct noxs_keys *values)
{
	for (; *names; names++) {
		char *value = read_back(request, XBT_NULL, *names);
		bool taken = value ? noxs_keys_set(values, *names, value) : errno == ENOENT;

		if (value)
			errno = EINVAL;
		free(value);
		if (!taken)
			return -1;
	}
	return 0;
}

static bool key_is(struct hotplug *request, xs_transaction_t transaction, const char *name,
		   const char *wanted)
{
	char *value = read_back(request, transaction, name);
	bool is_same = value && !strcmp(value, wanted);

	if (value)
		errno = ENOENT;
	free(value);
	return is_same;
}

static bool is_pending(struct hotplug *request, xs_transaction_t transaction)
{
	const char *serial = hotplug_key(request, NOXS_HOTPLUG_SERIAL);

	return key_is(request, transaction, PLUG_STATUS, NOXS_HOTPLUG_PENDING) &&
	       (!serial || key_is(request, transaction, NOXS_HOTPLUG_SERIAL, serial));
}

/* A write makes every folder on its path, so none may follow the device's removal. */
static int while_pending(struct hotplug *request,
			 bool (*change)(struct hotplug *request, xs_transaction_t transaction,
					const void *context),
			 const void *context)
{
	for (int try = 0; try < TRANSACTION_TRIES; try++) {
		xs_transaction_t transaction = xs_transaction_start(request->xenstore);

		if (transaction == XBT_NULL)
			break;
		if (!is_pending(request, transaction) || !change(request, transaction, context)) {
			int cause = errno;

			xs_transaction_end(request->xenstore, transaction, true);
			errno = cause;
			break;
		}
		if (xs_transaction_end(request->xenstore, transaction, false))
			return 0;
		if (errno != EAGAIN)
			break;
	}
	return -1;
}

static bool put_key(struct hotplug *request, xs_transaction_t transaction, const void *context)
{
	const char *const *pair = context;

	return write_back(request, transaction, pair[0], pair[1]);
}

static int write_key(struct hotplug *request, const char *name, const char *value)
{
	return while_pending(request, put_key, (const char *[]){ name, value });
}

/* The front end's folder can go on its own, and then it needs no MTU. */
static bool put_front_mtu(struct hotplug *request, xs_transaction_t transaction, const char *mtu)
{
	char folder[PATH_SIZE / 2], path[PATH_SIZE], *found;

	snprintf(folder, sizeof(folder), "/local/domain/%u/device/vif/%u", request->device.domid,
		 request->device.id);
	found = xs_read(request->xenstore, transaction, folder, NULL);
	if (!found)
		return errno == ENOENT;
	free(found);
	snprintf(path, sizeof(path), "%s/mtu", folder);
	return xs_write(request->xenstore, transaction, path, mtu, strlen(mtu));
}

static bool put_answer(struct hotplug *request, xs_transaction_t transaction, const void *context)
{
	const struct answer *answer = context;
	char mtu[16];

	snprintf(mtu, sizeof(mtu), "%u", answer->mtu);
	if (answer->mtu && (!write_back(request, transaction, "mtu", mtu) ||
			    !put_front_mtu(request, transaction, mtu) ||
			    !write_back(request, transaction, "hotplug-status", "connected")))
		return false;
	return (!answer->cause || write_back(request, transaction, PLUG_ERROR, answer->cause)) &&
	       write_back(request, transaction, PLUG_STATUS, answer->status);
}

static int write_answer(struct hotplug *request, const struct answer *answer)
{
	return while_pending(request, put_answer, answer);
}

const struct store store_xenstore = {
	.bus = XEN_BACKEND_BUS,
	.status_key = PLUG_STATUS,
	.open = open_xenstore,
	.read = read_keys,
	.write = write_key,
	.answer = write_answer,
	.close = close_xenstore,
};
