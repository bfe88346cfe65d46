// SPDX-License-Identifier: BSD-2-Clause
#include "net/opening.h"

#include <lwip/priv/tcp_priv.h>
#include <lwip/prot/ethernet.h>

bool opening_read(struct opening *opening, const struct pbuf *frame)
{
	const struct eth_hdr *ethernet = frame->payload;
	const struct ip_hdr *ip = (const void *)(ethernet + 1);
	const struct tcp_hdr *tcp;

	if (frame->len < SIZEOF_ETH_HDR + IP_HLEN || ethernet->type != PP_HTONS(ETHTYPE_IP) ||
	    IPH_PROTO(ip) != IP_PROTO_TCP ||
	    frame->len < SIZEOF_ETH_HDR + IPH_HL_BYTES(ip) + TCP_HLEN)
		return false;
	tcp = (const void *)((const char *)ip + IPH_HL_BYTES(ip));
	if ((TCPH_FLAGS(tcp) & (TCP_SYN | TCP_ACK | TCP_RST)) != TCP_SYN ||
	    ip->dest.addr != netif_ip4_addr(netif_default)->addr)
		return false;
	*opening = (struct opening){ tcp, { ip->src.addr } };
	for (struct tcp_pcb_listen *at = tcp_listen_pcbs.listen_pcbs; at; at = at->next)
		if (at->local_port == lwip_ntohs(tcp->dest))
			return true;
	return false;
}

bool opening_is_of(const struct opening *opening, const struct tcp_pcb *pcb)
{
	return pcb->remote_port == lwip_ntohs(opening->tcp->src) &&
	       pcb->local_port == lwip_ntohs(opening->tcp->dest) &&
	       pcb->remote_ip.addr == opening->source.addr;
}

/* The newest come first. */
void opening_trim_time_wait(const struct opening *opening, int most)
{
	struct tcp_pcb *next;
	int count = 0;

	for (struct tcp_pcb *pcb = tcp_tw_pcbs; pcb; pcb = next) {
		next = pcb->next;
		if (++count > most || opening_is_of(opening, pcb))
			tcp_abort(pcb);
	}
}
