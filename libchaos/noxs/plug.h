/* SPDX-License-Identifier: BSD-2-Clause */
/* Having xendevd connect a back end to what is behind it in Dom0. */
#ifndef NOXS_PLUG_H
#define NOXS_PLUG_H

#include "host.h"
#include "noxs/device.h"

/* Refuse to go on without xendevd. */
int plug_check_daemon(const struct chaos_host *host, struct chaos_error *error);

/* Neither message names the device: the caller does. */
int plug_existing(struct chaos_host *host, struct noxs_ioc_device device,
		  struct chaos_error *error);
int plug_new(struct chaos_host *host, struct noxs_ioc_device device, const struct device_keys *keys,
	     struct chaos_error *error);

#endif
