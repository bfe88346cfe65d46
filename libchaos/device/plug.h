/* SPDX-License-Identifier: BSD-2-Clause */
/* Having xendevd connect a back end to what is behind it in Dom0. */
#ifndef DEVICE_PLUG_H
#define DEVICE_PLUG_H

#include "store/store.h"

/* netback wants a script's name, and `xl destroy` runs it. */
#define PLUG_NO_SCRIPT "/bin/true"

/* Refuse to go on without xendevd. */
int plug_check_daemon(const struct chaos_host *host, struct chaos_error *error);

/* Neither message names the device: the caller does. The first adds to `keys`. */
int plug_add(struct chaos_host *host, const struct store *store, struct noxs_ioc_device device,
	     struct device_keys *keys, struct chaos_error *error);
int plug_in(struct chaos_host *host, const struct store *store, struct noxs_ioc_device device,
	    struct chaos_error *error);
/* Both of those. It may add to `keys`. */
int plug_add_and_in(struct chaos_host *host, const struct store *store,
		    struct noxs_ioc_device device, struct device_keys *keys,
		    struct chaos_error *error);

#endif
