// SPDX-License-Identifier: BSD-2-Clause
#include "net/timers.h"

#include <lwip/dns.h>
#include <lwip/etharp.h>
#include <lwip/priv/tcp_priv.h>
#include <lwip/udp.h>

#include "core/clock.h"
#include "net/guard.h"

#define TCP_TICK (TCP_TMR_INTERVAL * MILLISECOND)
#define TCP_TICKS_PER_SLOW_TICK (TCP_SLOW_INTERVAL / TCP_TMR_INTERVAL)
#define TIME_WAIT_SLOW_TICKS (2 * TCP_MSL / TCP_SLOW_INTERVAL + 1)
/* While no connection has anything to send, its ticks can wait and then run together. */
#define QUIET_TICKS 20
#define ARP_TICK (ARP_TMR_INTERVAL * MILLISECOND)

static uint64_t next_tcp_tick, next_arp_tick;

static uint64_t take_ticks(uint64_t *next, uint64_t interval, uint64_t now)
{
	uint64_t ticks = now < *next ? 0 : (now - *next) / interval + 1;

	*next += ticks * interval;
	return ticks;
}

static bool connections_are_quiet(void)
{
	for (const struct tcp_pcb *pcb = tcp_active_pcbs; pcb; pcb = pcb->next)
		if (pcb->unsent || pcb->unacked || pcb->refused_data ||
		    (pcb->flags & (TF_ACK_DELAY | TF_ACK_NOW | TF_CLOSEPEND | TF_NAGLEMEMERR)))
			return false;
	return true;
}

static void run_tcp(uint64_t ticks)
{
	uint64_t slow_ticks = ticks / TCP_TICKS_PER_SLOW_TICK;

	if (!tcp_active_pcbs && slow_ticks) {
		/* TIME-WAIT is measured on this counter, so it can be aged in one step. */
		tcp_ticks += LWIP_MIN(slow_ticks, TIME_WAIT_SLOW_TICKS) - 1;
		tcp_slowtmr();
	} else if (ticks) {
		ticks = LWIP_MIN(ticks, QUIET_TICKS);
		guard_window_probes(tcp_active_pcbs);
		do
			tcp_tmr();
		while (--ticks && connections_are_quiet());
	}
}

static void run_arp(uint64_t ticks)
{
	if (ticks >= ARP_MAXAGE) {
		for (struct netif *netif = netif_list; netif; netif = netif->next)
			etharp_cleanup_netif(netif);
		return;
	}
	while (ticks--)
		etharp_tmr();
}

#if LWIP_DNS
#define DNS_TICK (DNS_TMR_INTERVAL * MILLISECOND)

static uint64_t next_dns_tick;

static void run_dns(uint64_t now)
{
	uint64_t ticks = take_ticks(&next_dns_tick, DNS_TICK, now);

	for (ticks = LWIP_MIN(ticks, DNS_MAX_TTL); ticks; ticks--)
		dns_tmr();
}

/* The resolver has a socket for as long as a question is open. */
static uint64_t dns_deadline(void)
{
	return udp_pcbs && !ip_addr_isany(dns_getserver(0)) ? next_dns_tick : CLOCK_NEVER;
}
#else
#define run_dns(now)
#define dns_deadline() CLOCK_NEVER
#endif

void timers_run(void)
{
	uint64_t now = clock_now();

	if (!next_tcp_tick) {
		next_tcp_tick = now + TCP_TICK;
		next_arp_tick = now + ARP_TICK;
	}
	run_arp(take_ticks(&next_arp_tick, ARP_TICK, now));
	run_tcp(take_ticks(&next_tcp_tick, TCP_TICK, now));
	run_dns(now);
}

static uint64_t tcp_deadline(void)
{
	if (!tcp_active_pcbs)
		return CLOCK_NEVER;
	return next_tcp_tick + (connections_are_quiet() ? (QUIET_TICKS - 1) * TCP_TICK : 0);
}

uint64_t timers_deadline(void)
{
	uint64_t tcp = tcp_deadline(), dns = dns_deadline();

	return tcp < dns ? tcp : dns;
}
