/* SPDX-License-Identifier: BSD-2-Clause */
/* A client's SYN for one of our listeners, seen before lwIP gets it. */
#ifndef NET_OPENING_H
#define NET_OPENING_H

#include <lwip/prot/tcp.h>
#include <lwip/tcp.h>

#include "core/base.h"

struct opening {
	const struct tcp_hdr *tcp; /* in the frame */
	ip4_addr_t source;
};

/* False if the frame is anything else. */
bool opening_read(struct opening *opening, const struct pbuf *frame);
bool opening_is_of(const struct opening *opening, const struct tcp_pcb *pcb);

/*
 * End the client's last connection from that port if it is in TIME-WAIT, where lwIP would keep the
 * client out. Of the others in that state, keep the newest `most`.
 */
void opening_trim_time_wait(const struct opening *opening, int most);

#endif /* NET_OPENING_H */
