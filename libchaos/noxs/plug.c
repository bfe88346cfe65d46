// SPDX-License-Identifier: BSD-2-Clause
#include "noxs/plug.h"

#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "state/folders.h"

#define TIMEOUT_MS 10000

int plug_check_daemon(const struct chaos_host *host, struct chaos_error *error)
{
	if (daemon_is_running(host->run, "xendevd"))
		return 0;
	return error_set(error, CHAOS_ERROR_UNAVAILABLE,
			 "xendevd is not running, and vifs and disks need it");
}

int plug_existing(struct chaos_host *host, struct noxs_ioc_device device, struct chaos_error *error)
{
	const char *status, *cause;
	struct device_keys keys;

	if (plug_check_daemon(host, error))
		return -1;
	if (device_plug(host->noxs, device, TIMEOUT_MS) || device_read(host->noxs, device, &keys)) {
		if (errno == ETIMEDOUT)
			return error_set(error, CHAOS_ERROR_TIMEOUT,
					 "xendevd did not answer within %d s", TIMEOUT_MS / 1000);
		return error_errno(error, "cannot plug it in");
	}
	status = noxs_keys_get(&keys.hidden, NOXS_HOTPLUG_STATUS);
	if (status && !strcmp(status, NOXS_HOTPLUG_CONNECTED))
		return 0;
	cause = noxs_keys_get(&keys.hidden, NOXS_HOTPLUG_ERROR);
	return error_set(error,
			 status && !strcmp(status, NOXS_HOTPLUG_BUSY) ? CHAOS_ERROR_EXISTS :
									CHAOS_ERROR_SYSTEM,
			 "%s", cause ? cause : "xendevd gave no reason");
}

int plug_new(struct chaos_host *host, struct noxs_ioc_device device, const struct device_keys *keys,
	     struct chaos_error *error)
{
	if (!device_add(host->noxs, device, keys))
		return plug_existing(host, device, error);
	if (errno == ENODEV)
		return error_set(error, CHAOS_ERROR_UNAVAILABLE, "the %s module is not installed",
				 device.type == NOXS_DEVICE_VIF ? "noxs-netback" : "noxs-blkback");
	return error_errno(error, "cannot add its back end");
}
