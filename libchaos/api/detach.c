// SPDX-License-Identifier: BSD-2-Clause
/* Taking a device from a running guest. It leaves the guest's config last. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <xen/io/xenbus.h>

#include "api/guest.h"
#include "base/error.h"
#include "base/host.h"
#include "base/system.h"
#include "device/device.h"
#include "device/script.h"
#include "noxs_control.h"
#include "state/record_config.h"
#include "store/store.h"

#define PATIENCE_MS 10000
#define LOOK_US 5000

/* Returns an index into the config, or -1. */
static int find(const struct device_class *class, const struct chaos_config *config,
		const char *which, struct chaos_error *error)
{
	for (uint32_t i = 0; i < class->count(config); i++)
		if (class->is_called(config, i, which))
			return i;
	return error_set(error, CHAOS_ERROR_NOT_FOUND, "it has no %s \"%.64s\"", class->key, which);
}

/* XenbusStateUnknown for a back end that has gone, or -1 with errno. */
static long back_state(struct chaos_host *host, const struct store *store,
		       struct noxs_ioc_device device)
{
	char text[NOXS_FRONT_TEXT];
	struct noxs_keys back = { .text = text, .capacity = sizeof(text) };

	/* It may go between the listing of its keys and the reading of this one. */
	for (int try = 0; try < 2; try++) {
		const char *state;

		if (store->read(host, device, &back, NULL))
			return errno == ENOENT ? XenbusStateUnknown : -1;
		state = noxs_keys_get(&back, "state");
		if (state)
			return strtol(state, NULL, 10);
	}
	errno = EIO;
	return -1;
}

/* Wait for the guest to let go. The module has no notice for just that. -1 with errno. */
static int release(struct chaos_host *host, const struct record_facts *guest,
		   struct noxs_ioc_device device)
{
	const struct store *store = store_of(guest);
	int64_t deadline_ms = monotonic_ms() + PATIENCE_MS;
	long state = back_state(host, store, device);

	if (state < 0 ||
	    (state == XenbusStateConnected && store->ask_to_close(host, device) && errno != ENOENT))
		return -1;
	while ((state = back_state(host, store, device)) == XenbusStateClosing) {
		if (monotonic_ms() >= deadline_ms) {
			errno = ETIME;
			return -1;
		}
		usleep(LOOK_US);
	}
	return state < 0 ? -1 : 0;
}

static int keep(const char *key, const char *name, struct chaos_error *error)
{
	if (errno != ETIME)
		return error_errno(error, "cannot tell whether it still uses %s %s", key, name);
	return error_set(
		error, CHAOS_ERROR_TIMEOUT,
		"it did not let go of %s %s within %d s (it may yet: detach it again, or force it)",
		key, name, PATIENCE_MS / 1000);
}

static int detach(const struct devices *all, struct record *record,
		  const struct device_class *class, const char *which, unsigned int flags,
		  struct chaos_error *error)
{
	const struct store *store = store_of(all->guest);
	int index = find(class, all->config, which, error);
	struct noxs_ioc_device address;
	int is_unclean;

	if (index < 0)
		return -1;
	address = device_address(class, all->guest->domid, all->config, index);
	if (!(flags & CHAOS_DETACH_FORCE) && release(all->host, all->guest, address) &&
	    class->data_name)
		return keep(class->key, class->data_name(all->config, index), error);
	is_unclean = script_tear_down(all, class, index, error);
	if (store->remove(all->host, address))
		return error_errno(error, "cannot remove the back end");
	if (store->announce_devices)
		store->announce_devices(all->host, all->guest->domid);
	device_do(all, class, index, DEVICE_RELEASE, NULL);
	device_do(all, class, index, DEVICE_DETACH, NULL);
	config_remove_item(all->config, class->key, index);
	if (record_set_config(record, all->config, error))
		return -1;
	return is_unclean ? error_prefix(error, "it is detached, but a teardown failed") : 0;
}

int chaos_device_detach(const struct chaos_guest *guest, enum chaos_device_type type,
			const char *which, unsigned int flags, struct chaos_error *error)
{
	const struct device_class *class = device_class_of(type, error);
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_config struct chaos_config *config = NULL;
	struct devices all = { guest->host, .guest = &record.facts };

	if (!class || (flags & ~CHAOS_DETACH_FORCE))
		return error_set(error, CHAOS_ERROR_INVALID, "unknown device type %d or flags %#x",
				 type, flags);
	all.config = config = guest_open_config(guest, &record, error);
	return config ? guest_blame(guest, detach(&all, &record, class, which, flags, error),
				    error) :
			-1;
}
