// SPDX-License-Identifier: BSD-2-Clause
/* Putting a vif on the bridge that its keys name. */
#include <fcntl.h>
#include <limits.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/system.h"
#include "hotplug.h"

static void take_name(const char *name, void *interface)
{
	snprintf(interface, IFNAMSIZ, "%s", name);
}

int vif_plug(struct hotplug *request, struct chaos_error *error)
{
	const struct noxs_keys *keys = &request->keys.hidden;
	const char *mtu = noxs_keys_get(keys, "mtu");
	char folder[PATH_MAX], interface[IFNAMSIZ] = "";
	struct link_request link = {
		.interface = interface,
		.bridge = noxs_keys_get(keys, "bridge"),
		.new_name = noxs_keys_get(keys, "vifname"),
		.mtu = mtu ? strtoul(mtu, NULL, 10) : 0,
	};

	if (!link.bridge)
		return error_set(error, CHAOS_ERROR_INVALID, "it names no bridge");
	/* sysfs knows the interface even if it has been renamed. */
	snprintf(folder, sizeof(folder), "/sys/bus/" NOXS_BUS "/devices/%s/net", request->sysname);
	if (folder_visit(AT_FDCWD, folder, take_name, interface))
		return error_errno(error, "cannot find its interface");
	if (link_plug(request->netlink, &link, error))
		return -1;
	device_set_number(&request->reply.back, "mtu", link.mtu);
	return 0;
}
