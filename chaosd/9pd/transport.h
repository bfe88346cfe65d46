/* SPDX-License-Identifier: BSD-2-Clause */
/* How a guest reaches its share. Each of the two serves until the guest has gone. */
#ifndef NINEP_TRANSPORT_H
#define NINEP_TRANSPORT_H

#include "internal.h"
#include "noxs_ioctl.h"
#include "session.h"

/* conduit.c: under noxs, a stream for each mount */
void conduit_serve(struct share *share, int listener);

/* xenbus.c: under XenStore, Xen's 9pfs device. `record` is the guest's. */
struct backend *backend_open(struct share *share, struct noxs_ioc_device device, int record,
			     struct chaos_error *error);
void backend_serve(struct backend *backend);

#endif
