// SPDX-License-Identifier: BSD-2-Clause
#include "net/server/limits.h"

#include <lwip/priv/tcp_priv.h>
#include <lwip/prot/ethernet.h>

#include "core/heap.h"

/* The last of the heap is for small blocks, so that acknowledgements flow and free the rest. */
#define LAST_BYTES (64 * 1024UL)
#define SMALL_BLOCK 192

void *limits_allocate(size_t size)
{
	return size > SMALL_BLOCK && heap_free_bytes() < LAST_BYTES ? NULL : heap_take(size);
}

static const struct tcp_hdr *syn_for_listener(const struct pbuf *frame, ip4_addr_t *source)
{
	const struct eth_hdr *ethernet = frame->payload;
	const struct ip_hdr *ip = (const void *)(ethernet + 1);
	const struct tcp_hdr *tcp;

	if (frame->len < SIZEOF_ETH_HDR + IP_HLEN || ethernet->type != PP_HTONS(ETHTYPE_IP) ||
	    IPH_PROTO(ip) != IP_PROTO_TCP ||
	    frame->len < SIZEOF_ETH_HDR + IPH_HL_BYTES(ip) + TCP_HLEN)
		return NULL;
	tcp = (const void *)((const char *)ip + IPH_HL_BYTES(ip));
	if ((TCPH_FLAGS(tcp) & (TCP_SYN | TCP_ACK | TCP_RST)) != TCP_SYN ||
	    ip->dest.addr != netif_ip4_addr(netif_default)->addr)
		return NULL;
	source->addr = ip->src.addr;
	for (struct tcp_pcb_listen *at = tcp_listen_pcbs.listen_pcbs; at; at = at->next)
		if (at->local_port == lwip_ntohs(tcp->dest))
			return tcp;
	return NULL;
}

static bool belongs_to(const struct tcp_pcb *pcb, const struct tcp_hdr *tcp, ip4_addr_t source)
{
	return pcb->remote_port == lwip_ntohs(tcp->src) &&
	       pcb->local_port == lwip_ntohs(tcp->dest) && pcb->remote_ip.addr == source.addr;
}

/* The newest come first. lwIP itself would refuse a client that uses its port again. */
static void trim_time_wait(const struct tcp_hdr *tcp, ip4_addr_t source)
{
	struct tcp_pcb *next;
	int count = 0;

	for (struct tcp_pcb *pcb = tcp_tw_pcbs; pcb; pcb = next) {
		next = pcb->next;
		if (++count > LIMIT_TIME_WAIT || belongs_to(pcb, tcp, source))
			tcp_abort(pcb);
	}
}

/* lwIP moves a connection to the front when it hears from it, so the last is the most idle. */
static bool make_room(const struct tcp_hdr *tcp, ip4_addr_t source)
{
	struct tcp_pcb *half_open = NULL, *dispensable = NULL;
	int count = 0, half_open_count = 0;

	for (struct tcp_pcb *pcb = tcp_active_pcbs; pcb; pcb = pcb->next) {
		if (belongs_to(pcb, tcp, source))
			return true;
		count++;
		if (pcb->state == SYN_RCVD) {
			half_open = pcb;
			half_open_count++;
		} else if (pcb->prio < TCP_PRIO_NORMAL ||
			   ((pcb->flags & TF_RXCLOSED) && pcb->state == FIN_WAIT_2)) {
			dispensable = pcb;
		}
	}
	if (half_open_count < LIMIT_HALF_OPEN && count < LIMIT_CONNECTIONS &&
	    heap_free_bytes() >= LIMIT_SCARCE_MEMORY)
		return true;
	/* A flood displaces its own kind, and a few clients at once do not displace each other. */
	if (half_open && (half_open_count >= LIMIT_HALF_OPEN / 4 || !dispensable))
		tcp_abandon(half_open, false);
	else if (dispensable)
		tcp_abort(dispensable);
	else
		return count < LIMIT_CONNECTIONS;
	return true;
}

bool limits_admit(const struct pbuf *frame)
{
	const struct tcp_hdr *tcp;
	ip4_addr_t source;

	if (heap_free_bytes() < LIMIT_SCARCE_MEMORY)
		for (struct tcp_pcb *pcb = tcp_active_pcbs; pcb; pcb = pcb->next)
			tcp_free_ooseq(pcb);
	tcp = syn_for_listener(frame, &source);
	if (!tcp)
		return true;
	trim_time_wait(tcp, source);
	return make_room(tcp, source);
}
