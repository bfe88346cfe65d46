// SPDX-License-Identifier: BSD-2-Clause
/* The kernel's side of a XenStore device: waiting for its back end to come, be plugged, and go. */
#include "store/xenstore/xenstore.h"

#define REMOVAL_MS 10000
#define ARRIVAL_MS 2000
#define CLEAR_AGAIN_MS 250
#define FIRST_PAUSE_US 200
#define LONGEST_PAUSE_US 20000

/* Unlike its link under /sys/bus, this goes only after the driver has let go. */
static struct xenstore_path in_sysfs(struct noxs_ioc_device device, const char *file)
{
	return xenstore_path("/sys/devices/%s-%u-%u/%s", store_type_name(device.type), device.domid,
			     device.id, file);
}

/* sysfs gives no notice of a file's coming or going. */
static int await_file(const char *path, bool wanted, int64_t deadline_ms)
{
	for (useconds_t pause = FIRST_PAUSE_US; !access(path, F_OK) != wanted;) {
		if (monotonic_ms() >= deadline_ms) {
			errno = ETIMEDOUT;
			return -1;
		}
		usleep(pause);
		if (pause < LONGEST_PAUSE_US)
			pause += pause / 4;
	}
	return 0;
}

/* The bus lists a device whether or not it has a driver. */
static int why_no_backend(struct noxs_ioc_device device)
{
	return access(in_sysfs(device, "").text, F_OK) ? ERRNO_XENBUS_DEAF : ENODEV;
}

int xenstore_backend_await_interface(struct noxs_ioc_device device, int timeout_ms)
{
	if (!await_file(in_sysfs(device, "net").text, true, monotonic_ms() + timeout_ms))
		return 0;
	errno = why_no_backend(device);
	return -1;
}

static int send_uevent(struct noxs_ioc_device device, int64_t deadline_ms)
{
	bool is_vif = device.type == NOXS_DEVICE_VIF;
	cleanup_close int fd = -1;

	if (await_file(in_sysfs(device, is_vif ? "net" : "driver").text, true, deadline_ms)) {
		errno = why_no_backend(device);
		return -1;
	}
	fd = open(in_sysfs(device, "uevent").text, O_WRONLY | O_CLOEXEC);
	return fd < 0 ? -1 : write_fully(fd, "change", strlen("change"));
}

static int get_answer(struct chaos_host *host, struct noxs_ioc_device device, int64_t deadline_ms,
		      struct device_keys *answer)
{
	struct xenstore_path path = xenstore_back_key(device, XENSTORE_PLUG_STATUS);
	cleanup_close int watch = xenstore_watch(&path, 1);
	char text[512];

	if (watch < 0)
		return -1;
	do {
		int64_t left = deadline_ms - monotonic_ms();

		if (left <= 0) {
			errno = ETIMEDOUT;
			return -1;
		}
		xenstore_await(watch, left);
		if (!xenstore_read(host->xenstore, path.text, text, sizeof(text)))
			return -1;
	} while (!strcmp(text, NOXS_HOTPLUG_PENDING));

	device_keys_init(answer);
	noxs_keys_set(&answer->hidden, NOXS_HOTPLUG_STATUS, text);
	if (strcmp(text, NOXS_HOTPLUG_CONNECTED) != 0 &&
	    xenstore_read(host->xenstore, xenstore_back_key(device, XENSTORE_PLUG_ERROR).text, text,
			  sizeof(text)))
		noxs_keys_set(&answer->hidden, NOXS_HOTPLUG_ERROR, text);
	return 0;
}

int xenstore_backend_plug(struct chaos_host *host, struct noxs_ioc_device device, int timeout_ms,
			  struct device_keys *answer)
{
	int64_t deadline_ms = monotonic_ms() + timeout_ms;

	device_keys_init(answer);
	noxs_keys_set(&answer->hidden, XENSTORE_PLUG_STATUS, NOXS_HOTPLUG_PENDING);
	if (xenstore_device_write(host, device, answer) || send_uevent(device, deadline_ms))
		return -1;
	return get_answer(host, device, deadline_ms, answer);
}

/* netback sends a uevent of its own when it has made the interface. */
int xenstore_backend_add_plugged(struct chaos_host *host, struct noxs_ioc_device device,
				 struct device_keys *keys, int timeout_ms,
				 struct device_keys *answer)
{
	if (!noxs_keys_set(&keys->hidden, XENSTORE_PLUG_STATUS, NOXS_HOTPLUG_PENDING)) {
		errno = EINVAL;
		return -1;
	}
	if (xenstore_device_add(host, device, keys))
		return -1;
	if (!get_answer(host, device, monotonic_ms() + timeout_ms, answer))
		return 0;
	if (errno == ETIMEDOUT)
		errno = access(in_sysfs(device, "net").text, F_OK) ? why_no_backend(device) :
								     ETIMEDOUT;
	return -1;
}

/* The kernel may be about to probe a new device, and would write keys after their removal. */
static void await_arrival(struct chaos_host *host, struct noxs_ioc_device device)
{
	struct xenstore_path folder = in_sysfs(device, "");

	if (access(folder.text, F_OK) &&
	    xenstore_has_value(host->xenstore, xenstore_back_key(device, "state"), "1"))
		await_file(folder.text, true, monotonic_ms() + ARRIVAL_MS);
}

/*
 * `folder` is the device's or one above it, and has just been removed. A driver that was still
 * probing the device writes it again, and then the kernel keeps the device.
 */
static int await_removal(struct chaos_host *host, struct noxs_ioc_device device,
			 struct xenstore_path folder, int64_t deadline_ms)
{
	while (await_file(in_sysfs(device, "").text, false, monotonic_ms() + CLEAR_AGAIN_MS)) {
		struct xenstore_writer writer = { .link = host->xenstore, .folder = folder };

		if (monotonic_ms() >= deadline_ms)
			return -1;
		xenstore_clear(&writer);
		if (xenstore_finish(&writer))
			return -1;
	}
	return 0;
}

/* As xl does it: a driver drops a device whose front end has gone. */
int xenstore_backend_disconnect(struct chaos_host *host, struct noxs_ioc_device device)
{
	struct xenstore_writer writer = { .link = host->xenstore,
					  .folder = xenstore_front_path(device) };

	await_arrival(host, device);
	if (xenstore_device_ask_to_close(host, device))
		return -1;
	/* oxenstored drops the keys of a destroyed domain and fires no watch, so this does. */
	xenstore_put(&writer, "state", "6");
	xenstore_clear(&writer);
	if (xenstore_finish(&writer))
		return -1;
	/* One that has no driver stays on the bus, and holds nothing. */
	if (await_file(in_sysfs(device, "").text, false, monotonic_ms() + REMOVAL_MS) &&
	    !access(in_sysfs(device, "driver").text, F_OK))
		return -1;
	return 0;
}

int xenstore_backend_remove(struct chaos_host *host, struct noxs_ioc_device device)
{
	await_arrival(host, device);
	if (xenstore_device_clear(host, device))
		return -1;
	return await_removal(host, device, xenstore_back_path(device), monotonic_ms() + REMOVAL_MS);
}

static struct noxs_ioc_device listed(uint32_t domid, uint16_t type, const char *id)
{
	return (struct noxs_ioc_device){ domid, type, strtoul(id, NULL, 10) };
}

static int remove_type(struct chaos_host *host, uint32_t domid, uint16_t type, int64_t deadline_ms)
{
	const char *name = store_type_name(type);
	struct xenstore_writer writer = { .link = host->xenstore,
					  .folder = xenstore_path(XENSTORE_BACKENDS, name, domid) };
	unsigned int count = 0;
	cleanup_free char **ids = xenstore_list(host->xenstore, writer.folder.text, &count);

	/* After a destroy that gave up waiting, only xl's note of the devices is left. */
	if (!ids && errno == ENOENT)
		ids = xenstore_list(host->xenstore,
				    xenstore_path(XENSTORE_LIBXL "/device/%s", domid, name).text,
				    &count);
	if (!ids && errno != ENOENT)
		return -1;
	for (unsigned int at = 0; ids && at < count; at++)
		await_arrival(host, listed(domid, type, ids[at]));
	xenstore_clear(&writer);
	if (ids && xenstore_finish(&writer))
		return -1;
	for (unsigned int at = 0; ids && at < count; at++)
		if (await_removal(host, listed(domid, type, ids[at]), writer.folder, deadline_ms))
			return -1;
	/* Where a back end complains. */
	writer.folder = xenstore_path("/local/domain/0/error/backend/%s/%u", name, domid);
	xenstore_clear(&writer);
	return xenstore_finish(&writer);
}

/* Few guests have any, and one request finds that out. Their servers see the keys go. */
static int remove_shares(struct chaos_host *host, uint32_t domid, int64_t deadline_ms)
{
	char value[8];

	if (!xenstore_read(host->xenstore, xenstore_path(XENSTORE_BACKENDS, "9pfs", domid).text,
			   value, sizeof(value)))
		return errno == ENOENT ? 0 : -1;
	return remove_type(host, domid, DEVICE_TYPE_9PFS, deadline_ms);
}

int xenstore_backend_remove_all(struct chaos_host *host, uint32_t domid)
{
	int64_t deadline_ms = monotonic_ms() + REMOVAL_MS;

	if (remove_shares(host, domid, deadline_ms))
		return -1;
	return remove_type(host, domid, NOXS_DEVICE_VIF, deadline_ms) ?:
		       remove_type(host, domid, NOXS_DEVICE_VBD, deadline_ms);
}
