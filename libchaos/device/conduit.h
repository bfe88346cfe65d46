/* SPDX-License-Identifier: BSD-2-Clause */
/* The device through which a guest gets the conduits that its config allows. */
#ifndef DEVICE_CONDUIT_H
#define DEVICE_CONDUIT_H

#include "config/config.h"
#include "base/host.h"
#include "state/record.h"

/* Does nothing for a config that names no conduit. */
int conduits_create(struct chaos_host *host, const struct record_facts *guest,
		    const struct chaos_config *config, struct chaos_error *error);

/* End its streams, and give up its names. */
void conduits_remove(struct chaos_host *host, const struct record_facts *guest);

/* Fills in the error for a module that knows no conduits, and returns -1. */
int conduits_need_module(struct chaos_error *error);

#endif
