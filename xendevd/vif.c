// SPDX-License-Identifier: BSD-2-Clause
#include "vif.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/system.h"
#include "noxs/device.h"
#include "service.h"

#define CAUSE_SIZE 256

/* "vif-DOMID-ID" */
static bool parse_name(const char *sysname, struct noxs_ioc_device *device)
{
	char *end;

	if (strncmp(sysname, "vif-", 4) != 0)
		return false;
	device->type = NOXS_DEVICE_VIF;
	device->domid = strtoul(sysname + 4, &end, 10);
	if (*end != '-')
		return false;
	device->id = strtoul(end + 1, &end, 10);
	return !*end;
}

static void take_name(const char *name, void *interface)
{
	snprintf(interface, IFNAMSIZ, "%s", name);
}

static int plug(struct nl_sock *netlink, const char *sysname, const struct noxs_keys *wanted,
		struct noxs_keys *for_guest, struct chaos_error *error)
{
	const char *mtu = noxs_keys_get(wanted, "mtu");
	char folder[PATH_MAX], interface[IFNAMSIZ] = "", number[16];
	struct link_request request = {
		.interface = interface,
		.bridge = noxs_keys_get(wanted, "bridge"),
		.new_name = noxs_keys_get(wanted, "vifname"),
		.mtu = mtu ? strtoul(mtu, NULL, 10) : 0,
	};

	if (!request.bridge)
		return error_set(error, CHAOS_ERROR_INVALID, "it names no bridge");
	/* sysfs knows the interface even if it has been renamed. */
	snprintf(folder, sizeof(folder), "/sys/bus/" NOXS_BUS "/devices/%s/net", sysname);
	if (folder_visit(AT_FDCWD, folder, take_name, interface))
		return error_errno(error, "cannot find its interface");
	if (link_plug(netlink, &request, error))
		return -1;
	snprintf(number, sizeof(number), "%u", request.mtu);
	noxs_keys_set(for_guest, "mtu", number);
	return 0;
}

static void set_failure(struct noxs_keys *keys, const char *message)
{
	char cause[CAUSE_SIZE] = "";

	for (size_t i = 0; message[i] && i < sizeof(cause) - 1; i++)
		cause[i] = noxs_is_value_char(message[i]) ? message[i] : '?';
	noxs_keys_set(keys, NOXS_HOTPLUG_STATUS, NOXS_HOTPLUG_FAILED);
	noxs_keys_set(keys, NOXS_HOTPLUG_ERROR, cause);
}

static int answer(int noxs, struct nl_sock *netlink, const char *sysname,
		  struct noxs_ioc_device device)
{
	struct device_keys wanted, reply;
	struct chaos_error error;
	const char *status;

	if (device_read(noxs, device, &wanted))
		return -1;
	status = noxs_keys_get(&wanted.hidden, NOXS_HOTPLUG_STATUS);
	if (!status || strcmp(status, NOXS_HOTPLUG_PENDING) != 0)
		return 0;

	device_keys_init(&reply);
	if (plug(netlink, sysname, &wanted.hidden, &reply.back, &error)) {
		service_log("%s: %s", sysname, error.message);
		set_failure(&reply.hidden, error.message);
	} else {
		noxs_keys_set(&reply.hidden, NOXS_HOTPLUG_STATUS, NOXS_HOTPLUG_CONNECTED);
	}
	return device_write(noxs, device, &reply);
}

void vif_handle(struct nl_sock *netlink, const char *sysname)
{
	struct noxs_ioc_device device;
	int noxs;

	if (!sysname || !parse_name(sysname, &device))
		return;
	/* Opened each time, so that this daemon never keeps the module loaded. */
	noxs = open(NOXS_DEVICE_PATH, O_RDWR | O_CLOEXEC);
	if ((noxs < 0 || answer(noxs, netlink, sysname, device)) && errno != ENOENT)
		service_log("%s: %s", sysname, strerror(errno));
	close_fd(&noxs);
}
