/* SPDX-License-Identifier: BSD-2-Clause */
/* What stops a peer from making lwIP fail its own assertions. lwIP includes this for its hooks. */
#ifndef NET_GUARD_H
#define NET_GUARD_H

#include <lwip/prot/tcp.h>
#include <lwip/tcp.h>

/* Or a peer could ask for a frame for each byte. */
#define LEAST_MSS 64

/* lwIP takes it that the size which it cuts segments to never shrinks, and then lets it. */
static inline err_t guard_segment_size(struct tcp_pcb *pcb, struct tcp_hdr *header,
				       uint16_t options_size)
{
	if (pcb->state == LISTEN || pcb->state == SYN_SENT)
		return ERR_OK;
	/* It would obey an MSS option after the handshake. No other option is in use. */
	if (options_size)
		*(uint8_t *)(header + 1) = 0;
	pcb->mss = LWIP_MAX(pcb->mss, LEAST_MSS);
	/* The size is half the largest window so far, but the whole MSS while that half is 0. */
	if (pcb->snd_wnd_max < 2)
		pcb->snd_wnd_max = 2 * TCP_MSS;
	return ERR_OK;
}

/* Before each tick: lwIP goes on probing a closed window after a late ACK has left nothing to send.
 */
static inline void guard_window_probes(struct tcp_pcb *list)
{
	for (struct tcp_pcb *pcb = list; pcb; pcb = pcb->next)
		if (!pcb->unsent || pcb->unacked)
			pcb->persist_backoff = 0;
}

#define LWIP_HOOK_TCP_INPACKET_PCB(pcb, header, size, first_size, rest, packet) \
	guard_segment_size(pcb, header, first_size)

#endif /* NET_GUARD_H */
