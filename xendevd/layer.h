/* SPDX-License-Identifier: BSD-2-Clause */
/* A copy-on-write layer above a file that must not change, on the device mapper. */
#ifndef XENDEVD_LAYER_H
#define XENDEVD_LAYER_H

#include <stdbool.h>

#include "chaos.h"
#include "noxs_ioctl.h"

/* Return the open device. It goes, with all that was written to it, at its last close. */
int layer_attach(const char *base, struct noxs_ioc_device user, struct chaos_error *error);
/* Whether a "physical-device" is a layer that was made for this user. */
bool layer_serves(struct noxs_ioc_device user, const char *physical_device);
/* Before the first attach: take over the last xendevd's layers, and remove those it left
 * unfinished. */
void layers_start(void);

#endif
