// SPDX-License-Identifier: BSD-2-Clause
/* A device's keys in XenStore: the back end's folder, the front end's, and xl's note of both. */
#include "store/xenstore/xenstore.h"

/* A guest can fill its folder, so only so many keys of it are read. */
#define KEYS_READ_MAX 128
#define VALUE_SIZE 256

struct change {
	struct noxs_ioc_device device;
	const struct device_keys *keys;
};

/* What xl lists a device from. */
static struct xenstore_path libxl_of(struct noxs_ioc_device device)
{
	return xenstore_path(XENSTORE_LIBXL "/device/%s/%u", device.domid,
			     store_type_name(device.type), device.id);
}

static void put_keys(struct xenstore_writer *writer, const struct noxs_keys *keys)
{
	const char *key, *value;
	uint32_t at = 0;

	while (noxs_keys_next(keys, &at, &key, &value))
		if (strncmp(key, NOXS_FRONT_DEFAULT, strlen(NOXS_FRONT_DEFAULT)) != 0)
			xenstore_put(writer, key, "%s", value);
}

/* What a noxs front end takes from the back half, this one finds in its own folder. */
static void put_all_keys(struct xenstore_writer *writer, const struct change *change)
{
	writer->folder = libxl_of(change->device);
	put_keys(writer, &change->keys->back);
	writer->folder = xenstore_front_path(change->device);
	put_keys(writer, &change->keys->back);
	writer->folder = xenstore_back_path(change->device);
	put_keys(writer, &change->keys->back);
	put_keys(writer, &change->keys->hidden);
}

static void add(struct xenstore_writer *writer, const void *context)
{
	const struct change *change = context;
	struct noxs_ioc_device device = change->device;
	struct xenstore_path back = xenstore_back_path(device), front = xenstore_front_path(device);

	writer->folder = xenstore_path(XENSTORE_KERNEL_GREETING);
	xenstore_require(writer);

	writer->folder = libxl_of(device);
	xenstore_put(writer, "backend", "%s", back.text);
	xenstore_put(writer, "frontend", "%s", front.text);
	xenstore_put(writer, "type", device.type == NOXS_DEVICE_VIF ? "vif" : "phy");
	if (device.type == NOXS_DEVICE_VBD) {
		xenstore_put(writer, "removable", "0");
		xenstore_put(writer, "dev", "%s", noxs_keys_get(&change->keys->hidden, "dev"));
		xenstore_put(writer, "mode", "%s", noxs_keys_get(&change->keys->hidden, "mode"));
	}

	writer->folder = front;
	xenstore_make(writer, "", device.domid, XENSTORE_GUEST_WRITES);
	xenstore_put(writer, "backend", "%s", back.text);
	xenstore_put(writer, "backend-id", "0");
	xenstore_put(writer, "state", "1");
	if (noxs_keys_get(&change->keys->hidden, DEVICE_MAX_QUEUES))
		xenstore_hide_front(writer);
	/* It stays empty: with a control ring, a guest can hold a CPU of Dom0 for good. */
	if (device.type == NOXS_DEVICE_VIF)
		xenstore_make(writer, "ctrl-ring-ref", device.domid, XENSTORE_GUEST_READS);

	writer->folder = back;
	xenstore_make(writer, "", device.domid, XENSTORE_GUEST_READS);
	xenstore_put(writer, "frontend", "%s", front.text);
	xenstore_put(writer, "frontend-id", "%u", device.domid);
	xenstore_put(writer, "type", device.type == NOXS_DEVICE_VIF ? "vif" : "phy");
	xenstore_put(writer, "online", "1");
	xenstore_put(writer, "state", "1");
	put_all_keys(writer, change);
}

int xenstore_device_add(struct chaos_host *host, struct noxs_ioc_device device,
			const struct device_keys *keys)
{
	if (!xenstore_transact(host->xenstore, add, &(struct change){ device, keys }))
		return 0;
	if (errno == ENOENT)
		errno = ERRNO_XENBUS_UNWATCHED;
	return -1;
}

static void rewrite(struct xenstore_writer *writer, const void *context)
{
	const struct change *change = context;

	/* A write would bring back a folder that `xl destroy` has removed. */
	writer->folder = xenstore_back_path(change->device);
	xenstore_require(writer);
	put_all_keys(writer, change);
}

int xenstore_device_write(struct chaos_host *host, struct noxs_ioc_device device,
			  const struct device_keys *keys)
{
	return xenstore_transact(host->xenstore, rewrite, &(struct change){ device, keys });
}

int xenstore_device_ask_to_close(struct chaos_host *host, struct noxs_ioc_device device)
{
	struct device_keys keys;

	device_keys_init(&keys);
	noxs_keys_set(&keys.hidden, "online", "0");
	noxs_keys_set(&keys.hidden, "state", "5");
	return xenstore_device_write(host, device, &keys);
}

int xenstore_device_clear(struct chaos_host *host, struct noxs_ioc_device device)
{
	struct xenstore_writer writer = { .link = host->xenstore,
					  .folder = xenstore_front_path(device) };

	xenstore_clear(&writer);
	writer.folder = xenstore_back_path(device);
	xenstore_clear(&writer);
	writer.folder = libxl_of(device);
	xenstore_clear(&writer);
	return xenstore_finish(&writer);
}

/* `prefix` is empty, or a folder below with its slash. */
static int read_folder(struct chaos_host *host, const char *folder, const char *prefix,
		       struct noxs_keys *keys)
{
	struct xenstore_path path = xenstore_path("%s/%s", folder, prefix);
	unsigned int count;
	cleanup_free char **names = NULL;

	path.text[strlen(path.text) - 1] = '\0';
	names = xenstore_list(host->xenstore, path.text, &count);
	if (!names)
		return -1;
	for (unsigned int i = 0; i < count && i < KEYS_READ_MAX; i++) {
		struct xenstore_path key = xenstore_path("%s%.64s", prefix, names[i]);
		char value[VALUE_SIZE];

		if (xenstore_read(host->xenstore, xenstore_path("%s/%s", folder, key.text).text,
				  value, sizeof(value)))
			noxs_keys_set(keys, key.text, value);
	}
	return 0;
}

int xenstore_device_read(struct chaos_host *host, struct noxs_ioc_device device,
			 struct noxs_keys *back, struct noxs_keys *front)
{
	if (xenstore_connect(host->xenstore))
		return -1;
	if (front) {
		front->length = 0;
		read_folder(host, xenstore_front_path(device).text, "", front);
		read_folder(host, xenstore_front_path(device).text, "queue-0/", front);
	}
	if (!back)
		return 0;
	back->length = 0;
	return read_folder(host, xenstore_back_path(device).text, "", back);
}
