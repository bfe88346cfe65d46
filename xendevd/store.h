/* SPDX-License-Identifier: BSD-2-Clause */
/* Where a device's keys are kept: in noxs, or in XenStore. */
#ifndef XENDEVD_STORE_H
#define XENDEVD_STORE_H

#include <stdint.h>

#include "noxs_control.h"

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

#define XEN_BACKEND_BUS "xen-backend"

extern const struct hotplug_store store_noxs, store_xenstore;

#endif
