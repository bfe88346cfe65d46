// SPDX-License-Identifier: BSD-2-Clause
/* Answer each datagram on UDP port 7000 with the ramdisk's greeting. */
#include <lwip/udp.h>

#include "core/platform.h"
#include "core/power.h"
#include "core/ramdisk.h"
#include "net/net.h"
#include "store/sysctl.h"

static struct file greeting;

static void on_datagram(void *context, struct udp_pcb *socket, struct pbuf *datagram,
			const ip_addr_t *address, uint16_t port)
{
	struct pbuf *answer = pbuf_alloc(PBUF_TRANSPORT, greeting.size, PBUF_RAM);

	(void)context;
	pbuf_free(datagram);
	if (!answer)
		return;
	pbuf_take(answer, greeting.data, greeting.size);
	udp_sendto(socket, answer, address, port);
	pbuf_free(answer);
}

void guest_main(void)
{
	struct udp_pcb *socket;

	if (!ramdisk_find_or_only("greeting.txt", &greeting) || greeting.size > 1000)
		panic("hello: give a greeting.txt of up to 1,000 bytes as the ramdisk");
	net_init();
	socket = udp_new();
	if (!socket || udp_bind(socket, IP_ADDR_ANY, 7000) != ERR_OK)
		panic("hello: cannot bind the port");
	udp_recv(socket, on_datagram, NULL);
	net_await_link();
	sysctl_report_ready();
	net_serve();
}
