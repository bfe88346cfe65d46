/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * TCP frames on their way out. The back end fills in their checksums, and takes a run of one
 * connection's segments as one large frame, which costs it far less than the segments would.
 */
#ifndef NET_SERVER_OFFLOAD_H
#define NET_SERVER_OFFLOAD_H

#include <lwip/pbuf.h>

#include "net/netfront.h"

/* False if the packet is not TCP. */
bool offload_take(struct netfront *vif, const struct pbuf *packet);

/* Only between these two does a segment wait for the next. */
void offload_hold(void);
void offload_release(struct netfront *vif);

#endif /* NET_SERVER_OFFLOAD_H */
