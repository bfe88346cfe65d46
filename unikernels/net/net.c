// SPDX-License-Identifier: BSD-2-Clause
#include "net/net.h"

#include <lwip/dns.h>
#include <lwip/etharp.h>
#include <lwip/init.h>
#include <lwip/priv/tcp_priv.h>
#include <lwip/udp.h>
#include <netif/ethernet.h>

#include "core/console.h"
#include "core/event.h"
#include "core/power.h"
#include "core/suspend.h"
#include "net/address.h"
#include "net/netfront.h"
#include "net/opening.h"
#include "net/server/offload.h"
#include "net/timers.h"
#include "store/sysctl.h"

/* A vif does not pad frames as a wire does, and lwIP would read past a short ARP packet. */
#define MIN_FRAME_SIZE 60
#define TRANSPORT_CHECKS (NETIF_CHECKSUM_CHECK_TCP | NETIF_CHECKSUM_CHECK_UDP)

struct interface {
	struct netfront vif;
	struct netif netif;
};

static struct interface first;
static bool is_in_batch;

static struct netif *netif_of(struct netfront *vif)
{
	return &container_of(vif, struct interface, vif)->netif;
}

#ifdef NET_SERVER
static void set_name_servers(void)
{
	uint32_t servers[ADDRESS_NAME_SERVERS];

	for (int i = address_name_servers(servers); i--;)
		dns_setserver(i, &(ip_addr_t){ lwip_htonl(servers[i]) });
}
#else
/* The pools' sizes are the only limits. */
static bool limits_admit(const struct pbuf *frame)
{
	struct opening opening;

	if (opening_read(&opening, frame))
		opening_trim_time_wait(&opening, MEMP_NUM_TCP_PCB);
	return true;
}

#define set_name_servers()
#define offload_take(vif, packet) false
#define offload_hold()
#define offload_release(vif) ((void)(vif))
#endif

static err_t transmit(struct netif *netif, struct pbuf *packet)
{
	struct netfront *vif = netif->state;
	uint16_t size = packet->tot_len - ETH_PAD_SIZE;
	void *buffer;

	if (offload_take(vif, packet))
		return ERR_OK;
	if (size > NETFRONT_TX_SIZE)
		return ERR_BUF;
	buffer = netfront_await_tx_buffer(vif);
	if (!buffer)
		return ERR_MEM;
	pbuf_copy_partial(packet, buffer, size, ETH_PAD_SIZE);
	netfront_send(vif, buffer, size);
	return ERR_OK;
}

static void on_frame(struct netfront *vif, const void *frame, size_t size, bool trusted)
{
	struct netif *netif = netif_of(vif);
	struct pbuf *packet;

	/* Reading the clock can cost more than a frame. A batch's answers go out together. */
	if (!is_in_batch) {
		is_in_batch = true;
		timers_run();
		offload_hold();
	}
	packet = pbuf_alloc(PBUF_RAW, ETH_PAD_SIZE + LWIP_MAX(size, MIN_FRAME_SIZE), PBUF_RAM);
	if (!packet)
		return;
	if (size < MIN_FRAME_SIZE)
		memset(packet->payload, 0, packet->len);
	memcpy((char *)packet->payload + ETH_PAD_SIZE, frame, size);
	/* lwIP is done with one frame before it gets the next, so this holds for just this one. */
	NETIF_SET_CHECKSUM_CTRL(netif, trusted ? NETIF_CHECKSUM_ENABLE_ALL & ~TRANSPORT_CHECKS :
						 NETIF_CHECKSUM_ENABLE_ALL);
	if (!limits_admit(packet) || netif->input(packet, netif) != ERR_OK)
		pbuf_free(packet);
}

static void on_drained(struct netfront *vif)
{
	is_in_batch = false;
	offload_release(vif);
}

/* What was in flight on the last link is lost, and a timeout would take up to seconds. */
static void resend(void)
{
	for (struct tcp_pcb *pcb = tcp_active_pcbs; pcb; pcb = pcb->next) {
		if (pcb->unacked)
			tcp_rexmit_rto(pcb);
		else
			tcp_output(pcb);
	}
}

static void on_link(struct netfront *vif, bool up)
{
	struct netif *netif = netif_of(vif);

	if (up) {
		netif->mtu = vif->mtu;
		memcpy(netif->hwaddr, vif->mac, sizeof(vif->mac));
		/* On another link or host, an address may have another owner. */
		etharp_cleanup_netif(netif);
		/* This sends the gratuitous ARP. */
		netif_set_link_up(netif);
		resend();
	} else {
		netif_set_link_down(netif);
		console_line("vif %u: the back end closed", vif->device.id);
	}
	sysctl_release_ready();
}

static err_t describe(struct netif *netif)
{
	netif->output = etharp_output;
	netif->linkoutput = transmit;
	netif->flags = NETIF_FLAG_BROADCAST | NETIF_FLAG_ETHARP | NETIF_FLAG_ETHERNET;
	netif->hwaddr_len = NETFRONT_MAC_SIZE;
	return ERR_OK;
}

static void look_for_vif(void)
{
	netfront_look(&first.vif);
}

static void take_address(void)
{
	struct address address = address_from_cmdline();

	netif_set_addr(&first.netif, &(ip4_addr_t){ lwip_htonl(address.host) },
		       &(ip4_addr_t){ lwip_htonl(address.netmask) },
		       &(ip4_addr_t){ lwip_htonl(address.gateway) });
	set_name_servers();
}

/* lwIP counts its ports up from one that it drew, which other copies of this guest know. */
static void draw_ports(void)
{
	tcp_init();
#if LWIP_UDP
	udp_init();
#endif
}

/* The connections are the parent's, so their peers must hear nothing of their end. */
static void on_fork(void)
{
	netif_set_link_down(&first.netif);
	while (tcp_active_pcbs)
		tcp_abandon(tcp_active_pcbs, false);
	while (tcp_tw_pcbs)
		tcp_abandon(tcp_tw_pcbs, false);
}

static void on_resume(void)
{
	draw_ports();
	netif_set_link_down(&first.netif);
	/* A copy has its own. */
	take_address();
	sysctl_hold_ready();
	if (!netfront_open(&first.vif))
		sysctl_release_ready();
}

void net_take_large_frames(char *room, size_t size)
{
	first.vif.large_frame = room;
	first.vif.large_size = size;
}

void net_init(void)
{
	static struct hook changed = { .run = look_for_vif }, resumed = { .run = on_resume },
			   forked = { .run = on_fork };

	address_from_cmdline(); /* which refuses a bad one before Dom0 does any work */
	/* The vif comes first, so that Dom0 connects it while lwIP starts. */
	first.vif.received = on_frame;
	first.vif.drained = on_drained;
	first.vif.link_changed = on_link;
	if (!netfront_open(&first.vif)) {
		console_line("no network device: waiting until a vif is attached");
		sysctl_announce();
	}
	store_on_change(&changed);
	suspend_on_fork(&forked);
	suspend_on_resume(&resumed);

	lwip_init();
	netif_add_noaddr(&first.netif, &first.vif, describe, ethernet_input);
	take_address();
	netif_set_default(&first.netif);
	netif_set_up(&first.netif);
	timers_run();
}

struct tcp_pcb *net_listen(uint16_t port, tcp_accept_fn on_accept)
{
	struct tcp_pcb *listener = tcp_new();

	if (!listener || tcp_bind(listener, IP_ADDR_ANY, port) != ERR_OK)
		panic("cannot bind port %u", port);
	listener = tcp_listen(listener);
	if (!listener)
		panic("cannot listen on port %u", port);
	tcp_accept(listener, on_accept);
	return listener;
}

void net_output(struct tcp_pcb *pcb)
{
	offload_hold();
	tcp_output(pcb);
	offload_release(&first.vif);
}

void net_await_link(void)
{
	while (!netif_is_link_up(&first.netif))
		event_dispatch(CLOCK_NEVER);
}

void net_poll(uint64_t deadline)
{
	uint64_t next = timers_deadline();

	event_dispatch(next < deadline ? next : deadline);
	timers_run();
}

void net_serve(void)
{
	for (;;)
		net_poll(CLOCK_NEVER);
}
