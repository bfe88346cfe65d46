/* SPDX-License-Identifier: BSD-2-Clause */
/* What xendevd's files share: answering a device that asks to be plugged in. */
#ifndef XENDEVD_HOTPLUG_H
#define XENDEVD_HOTPLUG_H

#include <fcntl.h>
#include <limits.h>
#include <net/if.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/block.h"
#include "base/cleanup.h"
#include "base/error.h"
#include "noxs_control.h"
#include "noxs_ioctl.h"
#include "service.h"
#include "store/xenstore/client.h"

/* Where a device's keys are kept: in noxs, or in XenStore. */
struct hotplug;

struct answer {
	const char *status;
	const char *cause; /* or NULL */
	uint32_t mtu; /* of a vif that was plugged in, or 0 */
};

/* These return -1 and set errno, which is ENOENT if the device has gone or been replaced. */
struct hotplug_store {
	const char *bus;
	const char *status_key;
	int (*open)(struct hotplug *request);
	/* Add to `values` those of the back end's keys in `names` that exist. NULL ends `names`. */
	int (*read)(struct hotplug *request, const char *const *names, struct noxs_keys *values);
	/* Set a key that is meant for the back end. */
	int (*write)(struct hotplug *request, const char *name, const char *value);
	int (*answer)(struct hotplug *request, const struct answer *answer);
	/* Also after a failed open. */
	void (*close)(struct hotplug *request);
};

extern const struct hotplug_store store_noxs, store_xenstore;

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
/* Whether any disk is between its check and its back end. */
bool vbd_is_plugging(void);

/* xl_disks.c: a thread that takes from other toolstacks the disks that our guests have. */
int xl_disks_start(struct chaos_error *error);
/* Have it follow a new device of the stock back ends. It fits folder_visit(). */
void xl_disks_check(const char *sysname, void *context);

/*
 * queues.c: xendevd's threads. Each store has one for each queue, so neither xenstored, Open
 * vSwitch nor a disk holds up a plug that does not need it. One more removes what devices leave
 * behind.
 */
int queues_start(struct chaos_error *error);
/* Have a device looked at. Those of other buses and types are ignored. */
void queue_device(const char *bus, const char *sysname);
/* Have the vifs that belong on a new bridge put back. With "", those of any bridge. */
void queue_rejoins(const char *bridge);
/* Have the switch ports, NDP proxies and claims of devices that have gone removed. */
void queue_sweep(void);
/* All three, for every device. */
void queue_everything(void);
/* Start no more plugs, and give those under way a moment to end. */
void queues_stop(void);

#endif
