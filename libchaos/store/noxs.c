// SPDX-License-Identifier: BSD-2-Clause
/* noxs as a store. All but its devices goes through a guest's sysctl device. */
#include <string.h>
#include <sys/ioctl.h>

#include "store/store.h"
#include "noxs_identity.h"
#include "store/xenstore/mirror.h"

#define STATE_CLOSING "5"

static struct noxs_ioc_device sysctl_of(uint32_t domid)
{
	return (struct noxs_ioc_device){ .domid = domid, .type = NOXS_DEVICE_SYSCTL };
}

static int open_domain(struct chaos_host *host, struct record_facts *facts, enum config_type type)
{
	struct device_keys keys;

	(void)type;
	device_keys_init(&keys);
	return device_add(host->noxs, sysctl_of(facts->domid), &keys);
}

static void put_targets(struct noxs_keys *keys, const struct targets *targets)
{
	device_set_number(keys, NOXS_SYSCTL_MEMORY_MAX, targets->maxmem_kib);
	device_set_number(keys, NOXS_SYSCTL_MEMORY_TARGET, targets->memory_kib);
	device_set_number(keys, NOXS_SYSCTL_VCPUS, targets->vcpus);
}

static int set_targets(struct chaos_host *host, uint32_t domid, const struct targets *targets)
{
	struct device_keys keys;

	device_keys_init(&keys);
	put_targets(&keys.back, targets);
	return device_write(host->noxs, sysctl_of(domid), &keys);
}

/* A name is UTF-8, and a control page holds only ASCII. */
static void put_name(struct noxs_keys *keys, const struct record_facts *facts)
{
	char name[sizeof(facts->name)];

	memcpy(name, facts->name, sizeof(name));
	for (char *at = name; *at; at++)
		if (!noxs_is_value_char(*at))
			*at = '-';
	noxs_keys_set(keys, "name", name);
}

static int rename_guest(struct chaos_host *host, const struct record_facts *facts)
{
	struct device_keys keys;

	device_keys_init(&keys);
	put_name(&keys.back, facts);
	/* A guest that has ended has no devices. */
	return device_write(host->noxs, sysctl_of(facts->domid), &keys) && errno != ENOENT ? -1 : 0;
}

static int start(struct chaos_host *host, const struct record_facts *facts,
		 const struct targets *targets)
{
	struct device_keys keys;

	device_keys_init(&keys);
	put_name(&keys.back, facts);
	/* A guest that has run before keeps the size that it had, unless it is told. */
	if (facts->was_restored || targets->memory_kib != targets->maxmem_kib ||
	    targets->vcpus != targets->maxvcpus)
		put_targets(&keys.back, targets);
	return device_write(host->noxs, sysctl_of(facts->domid), &keys);
}

static int set_ready_timeout(struct chaos_host *host, uint32_t domid, int timeout_ms)
{
	struct device_keys keys;

	device_keys_init(&keys);
	device_set_number(&keys.back, STORE_READY_TIMEOUT, timeout_ms);
	return device_write(host->noxs, sysctl_of(domid), &keys);
}

/* The module removes them by itself, so this is only to wait for that. */
static int remove_devices(struct chaos_host *host, uint32_t domid)
{
	struct noxs_ioc_device all = { .domid = domid };

	/* Without the module there are none. */
	return host->noxs < 0 ? 0 : ioctl(host->noxs, NOXS_IOC_REMOVE, &all);
}

static int close_domain(struct chaos_host *host, uint32_t domid)
{
	mirror_without_daemon(host, domid);
	return remove_devices(host, domid);
}

/* Give `id_key` a new value, along with a shutdown request unless `how` is NULL. */
static int signal_guest(struct chaos_host *host, uint32_t domid, const char *id_key,
			const char *how)
{
	struct device_keys keys;
	char id[UUID_SIZE];

	if (uuid_random(id))
		return -1;
	device_keys_init(&keys);
	if (how)
		noxs_keys_set(&keys.back, NOXS_SYSCTL_SHUTDOWN, how);
	noxs_keys_set(&keys.back, id_key, id);
	return device_write(host->noxs, sysctl_of(domid), &keys);
}

static int ask_guest(struct chaos_host *host, uint32_t domid, const char *how)
{
	return signal_guest(host, domid, NOXS_SYSCTL_SHUTDOWN_ID, how);
}

static int announce_devices(struct chaos_host *host, uint32_t domid)
{
	return signal_guest(host, domid, NOXS_SYSCTL_DEVICES_ID, NULL);
}

/* The module keeps a status past the guest's end, until the id is reused. */
static int await_status(struct chaos_host *host, const struct record_facts *facts, uint16_t mask,
			int timeout_ms)
{
	struct noxs_ioc_wait request = { facts->domid, mask, timeout_ms };
	int64_t deadline = monotonic_ms() + timeout_ms;
	int status;

	while ((status = ioctl(host->noxs, NOXS_IOC_WAIT, &request)) < 0 && errno == EINTR) {
		int64_t left = deadline - monotonic_ms();

		if (timeout_ms >= 0)
			request.timeout_ms = left > 0 ? left : 0;
	}
	return status;
}

static int add(struct chaos_host *host, struct noxs_ioc_device device,
	       const struct device_keys *keys)
{
	return device_add(host->noxs, device, keys);
}

static int write_keys(struct chaos_host *host, struct noxs_ioc_device device,
		      const struct device_keys *keys)
{
	return device_write(host->noxs, device, keys);
}

static int plug(struct chaos_host *host, struct noxs_ioc_device device, int timeout_ms,
		struct device_keys *answer)
{
	struct noxs_ioc_plug request = { .device = device, .timeout_ms = timeout_ms };

	if (ioctl(host->noxs, NOXS_IOC_PLUG, &request))
		return -1;
	return device_read(host->noxs, device, answer);
}

static struct noxs_ioc_text room_in(const struct noxs_keys *keys)
{
	if (!keys)
		return (struct noxs_ioc_text){ 0 };
	return (struct noxs_ioc_text){ .address = (uintptr_t)keys->text, .length = keys->capacity };
}

static int read_keys(struct chaos_host *host, struct noxs_ioc_device device, struct noxs_keys *back,
		     struct noxs_keys *front)
{
	struct noxs_ioc_keys keys = { device, .back = room_in(back), .front = room_in(front) };

	if (ioctl(host->noxs, NOXS_IOC_READ, &keys))
		return -1;
	if (back)
		back->length = keys.back.length;
	if (front)
		front->length = keys.front.length;
	return 0;
}

static bool has_announced(struct chaos_host *host, uint32_t domid, const char *feature)
{
	char text[NOXS_FRONT_TEXT];
	struct noxs_keys front = { .text = text, .capacity = sizeof(text) };

	return !read_keys(host, sysctl_of(domid), NULL, &front) && noxs_keys_get(&front, feature);
}

static bool may_suspend(struct chaos_host *host, const struct record_facts *facts)
{
	return has_announced(host, facts->domid, NOXS_SYSCTL_CAN_SUSPEND);
}

static bool may_fork(struct chaos_host *host, const struct record_facts *facts)
{
	return has_announced(host, facts->domid, NOXS_SYSCTL_CAN_FORK);
}

static int ask_to_close(struct chaos_host *host, struct noxs_ioc_device device)
{
	struct device_keys keys;

	device_keys_init(&keys);
	noxs_keys_set(&keys.back, "state", STATE_CLOSING);
	return device_write(host->noxs, device, &keys);
}

static int remove_device(struct chaos_host *host, struct noxs_ioc_device device)
{
	return ioctl(host->noxs, NOXS_IOC_REMOVE, &device);
}

static void path_of(struct noxs_ioc_device device, char path[STORE_PATH_SIZE])
{
	snprintf(path, STORE_PATH_SIZE, "/sys/bus/" NOXS_BUS "/devices/%s-%u-%u",
		 store_type_name(device.type), device.domid, device.id);
}

const struct store noxs_store = {
	.id = CHAOS_STORE_NOXS,
	.open = open_domain,
	.start = start,
	.close = close_domain,
	.remove_devices = remove_devices,
	.rename = rename_guest,
	.set_targets = set_targets,
	.set_ready_timeout = set_ready_timeout,
	.request = ask_guest,
	.wait = await_status,
	.may_suspend = may_suspend,
	.may_fork = may_fork,
	.add = add,
	.write = write_keys,
	.plug = plug,
	.read = read_keys,
	.ask_to_close = ask_to_close,
	.remove = remove_device,
	.announce_devices = announce_devices,
	.path = path_of,
};
