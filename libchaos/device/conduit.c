// SPDX-License-Identifier: BSD-2-Clause
/* The device through which a guest gets the conduits that its config allows. */
#include <string.h>

#include "device/device.h"
#include "store/store.h"

#define LIST_SIZE (NOXS_CONDUIT_CONNECT_MAX * NOXS_CONDUIT_NAME_SIZE)

/* Under XenStore a share is a device of its own. */
static bool needs_noxs(const struct chaos_config *config)
{
	return config->listens.count || config->connects.count || config->image;
}

static uint32_t count(const struct chaos_config *config)
{
	return needs_noxs(config) || config->share_count;
}

static struct noxs_ioc_device address_of(const struct device *device)
{
	return (struct noxs_ioc_device){ device->all->guest->domid, NOXS_DEVICE_CONDUIT, 0 };
}

static const char *join(char list[LIST_SIZE], const struct config_conduits *conduits)
{
	char *end = list;

	*end = '\0';
	for (uint32_t i = 0; i < conduits->count; i++)
		end = stpcpy(i ? stpcpy(end, " ") : end, conduits->names[i]);
	return list;
}

static int attach(const struct device *device, struct chaos_error *error)
{
	const struct chaos_config *config = device->all->config;
	struct device_keys keys;
	char list[LIST_SIZE];

	if (device->all->guest->store != CHAOS_STORE_NOXS && !needs_noxs(config))
		return 0;
	if (device->all->guest->store != CHAOS_STORE_NOXS)
		return error_unsupported(error,
					 "conduits need noxs, and this guest would use XenStore");
	device_keys_init(&keys);
	noxs_keys_set(&keys.hidden, NOXS_CONDUIT_MAY_CONNECT, join(list, &config->connects));
	noxs_keys_set(&keys.hidden, NOXS_CONDUIT_MAY_LISTEN, join(list, &config->listens));
	if (!noxs_store.add(device->all->host, address_of(device), &keys))
		return 0;
	if (errno == EADDRINUSE)
		return error_exists(error, "another guest listens on %s\"%s\"",
				    config->listens.count > 1 ? "one of the conduits " : "conduit ",
				    list);
	return error_errno(error, "cannot add its conduits");
}

/* The module does this after any other end, but cannot tell a crash from a save. */
static int stop(const struct device *device, struct chaos_error *error)
{
	(void)error;
	if (device->all->guest->store == CHAOS_STORE_NOXS)
		noxs_store.remove(device->all->host, address_of(device));
	return 0;
}

static int list_claims(const struct device *device)
{
	const struct config_conduits *listens = &device->all->config->listens;

	for (uint32_t i = 0; i < listens->count; i++)
		if (claim_named(device->all->claimant, "conduit \"%s\"", listens->names[i]))
			return -1;
	return 0;
}

const struct device_class conduit_class = {
	.type = NOXS_DEVICE_CONDUIT,
	.count = count,
	.steps = { [DEVICE_ATTACH] = attach, [DEVICE_STOP] = stop },
	.list_claims = list_claims,
};
