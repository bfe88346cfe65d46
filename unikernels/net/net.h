/* SPDX-License-Identifier: BSD-2-Clause */
/* lwIP on the guest's first vif. A guest calls these in order, and listens after the first. */
#ifndef NET_NET_H
#define NET_NET_H

/* Start to connect. A missing vif, or a missing or bad address, is fatal. */
void net_init(void);

/* Sleep until the link is up and the guest has announced its address. */
void net_await_link(void);

_Noreturn void net_serve(void);

#endif /* NET_NET_H */
