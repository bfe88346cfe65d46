/* SPDX-License-Identifier: BSD-2-Clause */
/* Answering a device that asks to be plugged in. */
#ifndef XENDEVD_HOTPLUG_H
#define XENDEVD_HOTPLUG_H

#include "chaos.h"
#include "noxs_ioctl.h"
#include "store.h"

/* What a plug may have to wait for. Each has a queue of its own. */
enum lane {
	LANE_LINKS,
	LANE_SWITCH,
	LANE_DISKS,
	LANES
};

#define HOTPLUG_PATH_SIZE 96
/* From a plug function: leave the request pending, as another uevent will follow. */
#define HOTPLUG_TOO_EARLY 1

struct hotplug {
	const struct store *store;
	int noxs;
	struct xs_handle *xenstore;
	const char *type;
	struct noxs_ioc_device device;
	char folder[HOTPLUG_PATH_SIZE]; /* in sysfs */
	struct noxs_keys keys; /* as they were when the request was read */
	char keys_text[NOXS_PRIVATE_TEXT];
	uint32_t mtu; /* for the answer */
};

/* The lane that first looks at the device with this name on its bus, or LANES for none. */
enum lane hotplug_first_lane(const char *sysname);
/*
 * Answer the device if it asks, and if that is work for `lane`. Otherwise return
 * the lane whose work it is.
 */
enum lane hotplug_handle(const struct store *store, const char *sysname, enum lane lane);

/*
 * The same for a vif that was plugged in, and has lost its bridge: put it back. With a `bridge`,
 * only if it belongs on that one.
 */
enum lane hotplug_rejoin(const struct store *store, const char *sysname, const char *bridge,
			 enum lane lane);

/* NULL for a key that is absent or empty. */
const char *hotplug_key(const struct hotplug *request, const char *name);

/* One for each type. Each can go on from where a killed xendevd stopped. */
extern const char *const vif_keys[], *const vbd_keys[];
enum lane vif_lane(const struct hotplug *request);
int vif_plug(struct hotplug *request, struct chaos_error *error);
int vif_rejoin(struct hotplug *request, const char *bridge, struct chaos_error *error);
int vbd_plug(struct hotplug *request, struct chaos_error *error);
/* Let go of the block devices of guests that have gone. -1 if that is to be tried again. */
int vbd_sweep(void);

#endif
