// SPDX-License-Identifier: BSD-2-Clause
#include "net/net.h"

#include <lwip/etharp.h>
#include <lwip/init.h>
#include <netif/ethernet.h>

#include "core/console.h"
#include "core/event.h"
#include "core/power.h"
#include "net/address.h"
#include "net/netfront.h"
#include "net/timers.h"

#define TRANSPORT_CHECKS (NETIF_CHECKSUM_CHECK_TCP | NETIF_CHECKSUM_CHECK_UDP)

struct interface {
	struct netfront vif;
	struct netif netif;
};

static struct interface first;

static struct netif *netif_of(struct netfront *vif)
{
	return &container_of(vif, struct interface, vif)->netif;
}

static err_t transmit(struct netif *netif, struct pbuf *packet)
{
	struct netfront *vif = netif->state;
	uint16_t size = packet->tot_len - ETH_PAD_SIZE;
	void *buffer;

	if (size > NETFRONT_TX_SIZE)
		return ERR_BUF;
	buffer = netfront_tx_buffer(vif);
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

	timers_run();
	packet = pbuf_alloc(PBUF_RAW, ETH_PAD_SIZE + size, PBUF_RAM);
	if (!packet)
		return;
	memcpy((char *)packet->payload + ETH_PAD_SIZE, frame, size);
	/* lwIP is done with one frame before it gets the next, so this holds for just this one. */
	NETIF_SET_CHECKSUM_CTRL(netif, trusted ? NETIF_CHECKSUM_ENABLE_ALL & ~TRANSPORT_CHECKS :
						 NETIF_CHECKSUM_ENABLE_ALL);
	if (netif->input(packet, netif) != ERR_OK)
		pbuf_free(packet);
}

static void on_link(struct netfront *vif, bool up)
{
	if (up) {
		/* This sends the gratuitous ARP. */
		netif_set_link_up(netif_of(vif));
	} else {
		netif_set_link_down(netif_of(vif));
		console_line("vif %u: the back end closed", vif->device.id);
	}
}

static err_t describe(struct netif *netif)
{
	const struct netfront *vif = netif->state;

	netif->output = etharp_output;
	netif->linkoutput = transmit;
	netif->flags = NETIF_FLAG_BROADCAST | NETIF_FLAG_ETHARP | NETIF_FLAG_ETHERNET;
	netif->mtu = vif->mtu;
	netif->hwaddr_len = sizeof(vif->mac);
	memcpy(netif->hwaddr, vif->mac, sizeof(vif->mac));
	return ERR_OK;
}

void net_init(void)
{
	struct address address = address_from_cmdline();
	ip4_addr_t host = { lwip_htonl(address.host) };
	ip4_addr_t netmask = { lwip_htonl(address.netmask) };
	ip4_addr_t gateway = { lwip_htonl(address.gateway) };

	/* The vif comes first, so that Dom0 connects it while lwIP starts. */
	first.vif.received = on_frame;
	first.vif.link_changed = on_link;
	if (!netfront_open(&first.vif, 0))
		panic("no network device: add a vif to the guest's config");

	lwip_init();
	netif_add(&first.netif, &host, &netmask, &gateway, &first.vif, describe, ethernet_input);
	netif_set_default(&first.netif);
	netif_set_up(&first.netif);
}

void net_await_link(void)
{
	while (!netif_is_link_up(&first.netif))
		event_dispatch(CLOCK_NEVER);
}

void net_serve(void)
{
	for (;;) {
		timers_run();
		event_dispatch(timers_deadline());
	}
}
