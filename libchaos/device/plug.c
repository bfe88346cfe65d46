// SPDX-License-Identifier: BSD-2-Clause
#include "device/plug.h"

#include <inttypes.h>
#include <string.h>

#include "store/xenstore/xenstore.h"

#define TIMEOUT_MS 10000
/* Without xendevd's unit, the first managed vif waits for netfilter's modules to load. */
#define MANAGED_TIMEOUT_MS 30000

static int timeout_for(const struct device_keys *keys)
{
	return noxs_keys_get(&keys->hidden, "managed") ? MANAGED_TIMEOUT_MS : TIMEOUT_MS;
}

int plug_check_daemon(const struct chaos_host *host, struct chaos_error *error)
{
	if (daemon_is_running(host->run, "xendevd"))
		return 0;
	return error_unavailable(error, "xendevd is not running, and vifs and disks need it");
}

static int no_driver(const struct store *store, struct noxs_ioc_device device,
		     struct chaos_error *error)
{
	return error_unavailable(error, "the %s-%s module is not %s",
				 store == &noxs_store ? "noxs" : "xen",
				 device.type == NOXS_DEVICE_VIF ? "netback" : "blkback",
				 store == &noxs_store ? "installed" : "loaded");
}

static int no_answer(const struct store *store, struct noxs_ioc_device device,
		     const struct device_keys *keys, struct chaos_error *error)
{
	if (errno == ENODEV)
		return no_driver(store, device, error);
	if (errno == ETIMEDOUT)
		return error_set(error, CHAOS_ERROR_TIMEOUT, "xendevd did not answer within %d s",
				 timeout_for(keys) / 1000);
	return error_errno(error, "cannot plug it in");
}

static int take_answer(const struct device_keys *answer, struct chaos_error *error)
{
	const char *status = noxs_keys_get(&answer->hidden, NOXS_HOTPLUG_STATUS);
	const char *cause = noxs_keys_get(&answer->hidden, NOXS_HOTPLUG_ERROR);

	if (status && !strcmp(status, NOXS_HOTPLUG_CONNECTED))
		return 0;
	return error_set(error,
			 status && !strcmp(status, NOXS_HOTPLUG_BUSY) ? CHAOS_ERROR_EXISTS :
									CHAOS_ERROR_SYSTEM,
			 "%s", cause ? cause : "xendevd gave no reason");
}

int plug_in(struct chaos_host *host, const struct store *store, struct noxs_ioc_device device,
	    const struct device_keys *keys, struct chaos_error *error)
{
	struct device_keys answer;

	if (plug_check_daemon(host, error))
		return -1;
	if (store->plug(host, device, timeout_for(keys), &answer))
		return no_answer(store, device, keys, error);
	return take_answer(&answer, error);
}

static int limit_queues(struct chaos_host *host, const struct store *store,
			struct noxs_ioc_device device, const struct device_keys *keys,
			struct chaos_error *error)
{
	const char *count = noxs_keys_get(&keys->hidden, DEVICE_MAX_QUEUES);

	if (!count || !store->limit_queues || !store->limit_queues(host, device, count, TIMEOUT_MS))
		return 0;
	return errno == ENODEV ? no_driver(store, device, error) :
				 error_errno(error, "cannot limit its queues");
}

/* A plug that outlasts its time-out must not answer for a later device of the same name. */
static int add_serial(struct device_keys *keys)
{
	if (noxs_keys_set(&keys->hidden, NOXS_HOTPLUG_SERIAL,
			  formatted("%" PRIx64, monotonic_ns())))
		return 0;
	errno = E2BIG;
	return -1;
}

int plug_add(struct chaos_host *host, const struct store *store, struct noxs_ioc_device device,
	     struct device_keys *keys, struct chaos_error *error)
{
	if (!add_serial(keys) && !store->add(host, device, keys))
		return limit_queues(host, store, device, keys, error);
	return errno == ENODEV ? no_driver(store, device, error) :
				 error_errno(error, "cannot add its back end");
}

int plug_change(struct chaos_host *host, const struct store *store, struct noxs_ioc_device device,
		struct device_keys *keys, struct chaos_error *error)
{
	const char *count = noxs_keys_get(&keys->hidden, DEVICE_MAX_QUEUES);

	/* noxs lowers an offer as it is made, and this back end has made its offer. */
	if ((count && !store->limit_queues &&
	     !noxs_keys_set(&keys->back, DEVICE_OFFERED_QUEUES, count)) ||
	    store->write(host, device, keys))
		return error_errno(error, "cannot change its back end");
	return limit_queues(host, store, device, keys, error);
}

int plug_add_and_in(struct chaos_host *host, const struct store *store,
		    struct noxs_ioc_device device, struct device_keys *keys,
		    struct chaos_error *error)
{
	struct device_keys answer;

	if (!store->add_plugged || device.type != NOXS_DEVICE_VIF)
		return plug_add(host, store, device, keys, error) ?:
			       plug_in(host, store, device, keys, error);
	if (plug_check_daemon(host, error))
		return -1;
	if (add_serial(keys) || store->add_plugged(host, device, keys, timeout_for(keys), &answer))
		return no_answer(store, device, keys, error);
	return take_answer(&answer, error) ?: limit_queues(host, store, device, keys, error);
}

void plug_adopt(struct chaos_host *host, struct noxs_ioc_device device, struct device_keys *keys,
		bool again)
{
	if (!add_serial(keys) &&
	    noxs_keys_set(&keys->hidden, XENSTORE_PLUG_STATUS,
			  again ? NOXS_HOTPLUG_PENDING : NOXS_HOTPLUG_CONNECTED) &&
	    !xenstore_store.write(host, device, keys) && again)
		plug_in(host, &xenstore_store, device, keys, NULL);
}
