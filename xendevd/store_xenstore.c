// SPDX-License-Identifier: BSD-2-Clause
/* The stock back ends. Only a folder with PLUG_STATUS is ours: the others are xl's. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hotplug.h"

#define PLUG_STATUS "chaos-plug"
#define PLUG_ERROR "chaos-plug-error"
#define BACK "/local/domain/0/backend/%s/%u/%u/%s"
#define FRONT "/local/domain/%u/device/vif/%u"
#define TRANSACTION_TRIES 100

static int open_xenstore(struct hotplug *request)
{
	request->xenstore = XENSTORE_LINK(XENSTORE_LIMIT_MS);
	return xenstore_link_open(&request->xenstore);
}

static void close_xenstore(struct hotplug *request)
{
	xenstore_link_close(&request->xenstore);
}

/* The format makes the payload. */
__attribute__((format(printf, 5, 6))) static int ask(struct hotplug *request, uint32_t transaction,
						     enum xsd_sockmsg_type type,
						     struct xenstore_reply *reply,
						     const char *format, ...)
{
	va_list arguments;

	reply->header = (struct xsd_sockmsg){ .type = type, .tx_id = transaction };
	va_start(arguments, format);
	reply->header.len = vsnprintf(reply->text, sizeof(reply->text), format, arguments);
	va_end(arguments);
	if (xenstore_link_send(&request->xenstore, reply, sizeof(reply->header) + reply->header.len,
			       1) ||
	    xenstore_link_receive(&request->xenstore, reply))
		return -1;
	errno = xenstore_reply_errno(reply);
	return errno ? -1 : 0;
}

static int read_back(struct hotplug *request, uint32_t transaction, const char *name,
		     struct xenstore_reply *value)
{
	return ask(request, transaction, XS_READ, value, BACK "%c", request->type,
		   request->device.domid, request->device.id, name, '\0');
}

static int read_keys(struct hotplug *request, const char *const *names, struct noxs_keys *values)
{
	struct xenstore_reply value;

	for (; *names; names++) {
		if (read_back(request, 0, *names, &value)) {
			if (errno != ENOENT)
				return -1;
		} else if (!noxs_keys_set(values, *names, value.text)) {
			errno = EINVAL;
			return -1;
		}
	}
	return 0;
}

static int expect(struct hotplug *request, uint32_t transaction, const char *name,
		  const char *wanted)
{
	struct xenstore_reply value;

	if (read_back(request, transaction, name, &value))
		return -1;
	errno = ENOENT;
	return strcmp(value.text, wanted) ? -1 : 0;
}

/* The front end's folder can go on its own, and then it needs no MTU. */
static int put_front_mtu(struct hotplug *request, uint32_t transaction, const char *mtu)
{
	const struct noxs_ioc_device vif = request->device;
	struct xenstore_reply reply;

	if (ask(request, transaction, XS_READ, &reply, FRONT "%c", vif.domid, vif.id, '\0'))
		return errno == ENOENT ? 0 : -1;
	return ask(request, transaction, XS_WRITE, &reply, FRONT "/mtu%c%s", vif.domid, vif.id,
		   '\0', mtu);
}

/* A write makes every folder on its path, so none may follow the device's removal. */
static int put_if_pending(struct hotplug *request, uint32_t transaction, const char *const *pairs)
{
	const char *serial = hotplug_key(request, NOXS_HOTPLUG_SERIAL);
	struct xenstore_reply reply;

	if (expect(request, transaction, PLUG_STATUS, NOXS_HOTPLUG_PENDING) ||
	    (serial && expect(request, transaction, NOXS_HOTPLUG_SERIAL, serial)))
		return -1;
	for (; *pairs; pairs += 2) {
		if (!pairs[1])
			continue;
		if (ask(request, transaction, XS_WRITE, &reply, BACK "%c%s", request->type,
			request->device.domid, request->device.id, pairs[0], '\0', pairs[1]))
			return -1;
		if (!strcmp(pairs[0], "mtu") && put_front_mtu(request, transaction, pairs[1]))
			return -1;
	}
	return 0;
}

/* Names and values, up to a NULL name. Closing the link ends a transaction that has failed. */
static int write_keys(struct hotplug *request, const char *const *pairs)
{
	struct xenstore_reply reply;

	for (int try = 0; try < TRANSACTION_TRIES; try++) {
		uint32_t transaction;

		if (ask(request, 0, XS_TRANSACTION_START, &reply, "%c", '\0'))
			break;
		transaction = strtoul(reply.text, NULL, 10);
		if (!put_if_pending(request, transaction, pairs) &&
		    !ask(request, transaction, XS_TRANSACTION_END, &reply, "T%c", '\0'))
			return 0;
		if (errno != EAGAIN)
			break;
	}
	return -1;
}

static int write_key(struct hotplug *request, const char *name, const char *value)
{
	return write_keys(request, (const char *[]){ name, value, NULL });
}

static int write_answer(struct hotplug *request, const struct answer *answer)
{
	char mtu[16];

	snprintf(mtu, sizeof(mtu), "%u", answer->mtu);
	return write_keys(request,
			  (const char *[]){ "mtu", answer->mtu ? mtu : NULL, "hotplug-status",
					    answer->mtu ? "connected" : NULL, PLUG_ERROR,
					    answer->cause, PLUG_STATUS, answer->status, NULL });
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
