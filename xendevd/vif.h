/* SPDX-License-Identifier: BSD-2-Clause */
/* Answering a noxs vif that asks to be plugged in. */
#ifndef XENDEVD_VIF_H
#define XENDEVD_VIF_H

#include "link.h"

/* `sysname` is its name on the noxs bus. Other devices, and vifs that ask nothing, are left alone. */
void vif_handle(struct nl_sock *netlink, const char *sysname);

#endif
