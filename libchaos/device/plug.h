/* SPDX-License-Identifier: BSD-2-Clause */
/* Adding a back end with its queues, and having xendevd connect it to what is behind it in Dom0. */
#ifndef DEVICE_PLUG_H
#define DEVICE_PLUG_H

#include "store/store.h"
#include "xen/domain.h"

/* netback wants a script's name, and `xl destroy` runs it. */
#define PLUG_NO_SCRIPT "/bin/true"

/* Refuse to go on without xendevd. */
int plug_check_daemon(const struct chaos_host *host, struct chaos_error *error);

/* No message names the device: the caller does. The first adds to `keys`. */
int plug_add(struct chaos_host *host, const struct store *store, struct noxs_ioc_device device,
	     struct device_keys *keys, struct chaos_error *error);
int plug_in(struct chaos_host *host, const struct store *store, struct noxs_ioc_device device,
	    const struct device_keys *keys, struct chaos_error *error);
/* Give a back end more keys before its guest runs. It may add to `keys`. */
int plug_change(struct chaos_host *host, const struct store *store, struct noxs_ioc_device device,
		struct device_keys *keys, struct chaos_error *error);
/* Both of the first two. It may add to `keys`. */
int plug_add_and_in(struct chaos_host *host, const struct store *store,
		    struct noxs_ioc_device device, struct device_keys *keys,
		    struct chaos_error *error);
/*
 * Give a back end of xl's our keys, to which this adds. With `again`, xendevd plugs it in once
 * more, and so comes to own what it must later remove. If it cannot, the device works on as it is.
 */
void plug_adopt(struct chaos_host *host, struct noxs_ioc_device device, struct device_keys *keys,
		bool again);

/* queues.c. The most that each device may offer. 0 means no limit: the guest can afford one for
 * each vCPU. */
uint8_t queues_limit(uint32_t memory_mib, uint32_t vcpus);
/* Put a limit, the guest's or the device's own, among its keys. 0 is none. */
bool queues_set_limit(struct device_keys *keys, uint8_t limit);

/* Enough for all the devices that such a guest could be given, at any size up to its maxmem. */
uint32_t queues_grant_frames(const struct flavour *flavour);

#endif
