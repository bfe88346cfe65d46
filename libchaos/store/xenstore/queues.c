// SPDX-License-Identifier: BSD-2-Clause
/*
 * A stock back end offers every guest as many queues as it has. The offer can be lowered only once
 * it is made, and a running guest would read it first. So until then the guest may not read the
 * keys by which it knows a new device, though the back end may.
 *
 * The back end does not hold a guest to its offer. But it needs each queue's folder, so Dom0 owns
 * the first folder past the limit, and keeps it empty.
 */
#include <sys/param.h>

#include "noxs_ioctl.h"
#include "store/xenstore/xenstore.h"

static const char *const first_keys[] = { "backend", "state" };

struct limit {
	struct noxs_ioc_device device;
	unsigned long count;
};

void xenstore_hide_front(struct xenstore_writer *writer)
{
	for (size_t i = 0; i < COUNT_OF(first_keys); i++)
		xenstore_make(writer, first_keys[i], 0, XENSTORE_GUEST_READS);
}

static void lower_and_show(struct xenstore_writer *writer, const void *context)
{
	const struct limit *limit = context;

	writer->folder = xenstore_back_path(limit->device);
	xenstore_require(writer);
	xenstore_put(writer, DEVICE_OFFERED_QUEUES, "%lu", limit->count);
	writer->folder = xenstore_front_path(limit->device);
	xenstore_require(writer);
	for (size_t i = 0; i < COUNT_OF(first_keys); i++)
		xenstore_make(writer, first_keys[i], limit->device.domid, XENSTORE_GUEST_WRITES);
	xenstore_put(writer, "state", "1");
	writer->folder = xenstore_path("%s/queue-%lu", writer->folder.text, limit->count);
	xenstore_clear(writer);
	xenstore_make(writer, "", limit->device.domid, XENSTORE_GUEST_READS);
}

static int await_offer(struct chaos_host *host, struct xenstore_path path, int timeout_ms,
		       unsigned long *offer)
{
	int64_t deadline_ms = monotonic_ms() + timeout_ms;
	cleanup_close int watch = xenstore_watch(&path, 1);
	char text[16];

	if (watch < 0)
		return -1;
	while (!xenstore_read(host->xenstore, path.text, text, sizeof(text))) {
		int64_t left = deadline_ms - monotonic_ms();

		if (errno != ENOENT)
			return -1;
		if (left <= 0) {
			errno = ENODEV;
			return -1;
		}
		xenstore_await(watch, left);
	}
	*offer = strtoul(text, NULL, 10);
	return 0;
}

int xenstore_limit_queues(struct chaos_host *host, struct noxs_ioc_device device, const char *count,
			  int timeout_ms)
{
	unsigned long offer = 0;

	if (await_offer(host, xenstore_back_key(device, DEVICE_OFFERED_QUEUES), timeout_ms, &offer))
		return -1;
	return xenstore_transact(host->xenstore, lower_and_show,
				 &(struct limit){ device, MIN(offer, strtoul(count, NULL, 10)) });
}
