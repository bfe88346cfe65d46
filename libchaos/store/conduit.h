/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Dom0's ends of conduits. Each returns a descriptor, or -1 with errno. `domid` and `order` are 0
 * except for a private name, which gives ENODEV if that domain has no conduit device.
 */
#ifndef STORE_CONDUIT_H
#define STORE_CONDUIT_H

#include "noxs_ioctl.h"

int conduit_connect(int noxs, const char *name, uint32_t domid, int timeout_ms);
int conduit_stand_in(int noxs, const char *name, uint32_t domid, unsigned int order);

#endif
