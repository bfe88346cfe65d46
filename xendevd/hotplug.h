/* SPDX-License-Identifier: BSD-2-Clause */
/* Answering a noxs device that asks to be plugged in. */
#ifndef XENDEVD_HOTPLUG_H
#define XENDEVD_HOTPLUG_H

#include "link.h"
#include "noxs/device.h"

struct hotplug {
	struct nl_sock *netlink;
	int noxs;
	const char *sysname;
	struct noxs_ioc_device device;
	struct device_keys keys; /* as they were when the request was read */
	struct device_keys reply;
};

/* `sysname` is its name on the noxs bus. A device that asks nothing is left alone. */
void hotplug_handle(struct nl_sock *netlink, const char *sysname);

/* One for each type. Each can go on from where a killed xendevd stopped. */
int vif_plug(struct hotplug *request, struct chaos_error *error);
int vbd_plug(struct hotplug *request, struct chaos_error *error);

#endif
