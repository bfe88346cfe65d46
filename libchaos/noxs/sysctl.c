// SPDX-License-Identifier: BSD-2-Clause
#include "noxs/sysctl.h"

#include "base/error.h"
#include "base/uuid.h"
#include "noxs/device.h"

static struct noxs_ioc_device sysctl_of(uint32_t domid)
{
	return (struct noxs_ioc_device){ .domid = domid, .type = NOXS_DEVICE_SYSCTL };
}

int sysctl_check_host(const struct chaos_host *host, struct chaos_error *error)
{
	if (host->noxs >= 0)
		return 0;
	return error_set(error, CHAOS_ERROR_UNAVAILABLE,
			 "this host has no %s (boot the hypervisor with the noxs patches, "
			 "and run \"modprobe noxs\")",
			 NOXS_DEVICE_PATH);
}

int sysctl_add(struct chaos_host *host, uint32_t domid, struct chaos_error *error)
{
	struct device_keys keys;

	device_keys_init(&keys);
	if (device_add(host->noxs, sysctl_of(domid), &keys))
		return error_errno(error, "cannot add the sysctl device");
	return 0;
}

int sysctl_request_shutdown(struct chaos_host *host, uint32_t domid, const char *how,
			    struct chaos_error *error)
{
	struct device_keys keys;
	char id[UUID_SIZE];

	device_keys_init(&keys);
	if (uuid_random(id) || !noxs_keys_set(&keys.back, NOXS_SYSCTL_SHUTDOWN, how) ||
	    !noxs_keys_set(&keys.back, NOXS_SYSCTL_SHUTDOWN_ID, id) ||
	    device_write(host->noxs, sysctl_of(domid), &keys))
		return error_errno(error, "cannot ask the guest to %s", how);
	return 0;
}
