/* SPDX-License-Identifier: BSD-2-Clause */
/* Answering a device that asks to be plugged in. */
#ifndef XENDEVD_HOTPLUG_H
#define XENDEVD_HOTPLUG_H

#include <net/if.h>

#include "chaos.h"
#include "noxs_ioctl.h"
#include "store.h"
#include "store/xenstore/client.h"

/* Plugs are queued by what they may have to wait for. */
enum queue {
	QUEUE_LINKS,
	QUEUE_SWITCH,
	QUEUE_DISKS,
	QUEUES,
	QUEUE_NONE = QUEUES
};

#define HOTPLUG_PATH_SIZE 96
/* From a plug function: leave the request pending, as another uevent will follow. */
#define HOTPLUG_TOO_EARLY 1

struct hotplug {
	const struct hotplug_store *store;
	int noxs;
	struct xenstore_link xenstore;
	struct noxs_ioc_device device;
	char folder[HOTPLUG_PATH_SIZE]; /* in sysfs */
	struct noxs_keys keys; /* as they were when the request was read */
	char keys_text[NOXS_PRIVATE_TEXT];
	uint32_t mtu; /* for the answer */
};

/* A look at a device: to answer it if it asks, or to put a vif back that has lost its bridge. */
struct hotplug_task {
	const struct hotplug_store *store;
	bool is_rejoin;
	char bridge[IFNAMSIZ]; /* the only one to rejoin, or empty for any */
	/* From hotplug_choose(). */
	char sysname[32];
	const struct kind *kind;
	struct noxs_ioc_device device;
	enum queue queue;
};

/* Aim a task at the device with this name on its bus. False if there is nothing to do for it. */
bool hotplug_choose(struct hotplug_task *task, const char *sysname);
/* Returns QUEUE_NONE once it is done, and otherwise the queue where it must go on. */
enum queue hotplug_serve(const struct hotplug_task *task);

/* NULL for a key that is absent or empty. */
const char *hotplug_key(const struct hotplug *request, const char *name);

/* One for each type. Each can go on from where a killed xendevd stopped. */
extern const char *const vif_keys[], *const vbd_keys[];
enum queue vif_queue(const struct hotplug *request);
int vif_plug(struct hotplug *request, struct chaos_error *error);
int vif_rejoin(const struct hotplug *request, const char *bridge, struct chaos_error *error);
int vbd_plug(struct hotplug *request, struct chaos_error *error);
/* Let go of the block devices of guests that have gone. -1 if that is to be tried again. */
int vbd_sweep(void);

#endif
