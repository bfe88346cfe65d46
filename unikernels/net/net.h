/* SPDX-License-Identifier: BSD-2-Clause */
/* lwIP on the guest's first vif. A guest calls these in order. */
#ifndef NET_NET_H
#define NET_NET_H

#include <lwip/tcp.h>

/* Optional: have runs of a peer's segments come as one frame. One above `size` is dropped. */
void net_take_large_frames(char *room, size_t size);

/* Start to connect, now or when a vif is attached. A missing or bad address is fatal. */
void net_init(void);

/* Take TCP connections. Failure is fatal. */
struct tcp_pcb *net_listen(uint16_t port, tcp_accept_fn on_accept);

/* tcp_output() for use outside lwIP's callbacks, which sends runs of segments as one frame. */
void net_output(struct tcp_pcb *pcb);

/* Sleep until the link is up and the guest has announced its address. */
void net_await_link(void);

/* Handle what has happened, or else sleep until something does or the deadline passes. */
void net_poll(uint64_t deadline);

/* net_poll() for ever. */
_Noreturn void net_serve(void);

#endif /* NET_NET_H */
