// SPDX-License-Identifier: BSD-2-Clause
/* It echoes UDP on port 7. On TCP port 9 it answers each "!" with 1 MiB, and drops all else. */
#include <lwip/udp.h>

#include "core/console.h"
#include "core/platform.h"
#include "net/net.h"
#include "net/server/stream.h"
#include "store/sysctl.h"

static void echo(void *context, struct udp_pcb *socket, struct pbuf *datagram,
		 const ip_addr_t *from, u16_t port)
{
	(void)context;
	udp_sendto(socket, datagram, from, port);
	pbuf_free(datagram);
}

/* What is to be dropped has no "!", so only the first byte needs a look. */
static size_t take(struct stream *stream, void *state, const char *bytes, size_t size)
{
	static char zeros[1 << 20];

	(void)state;
	if (*bytes != '!')
		return size;
	stream_reply(stream, (struct span){ zeros, 0 }, (struct span){ zeros, sizeof(zeros) });
	return 1;
}

void guest_main(void)
{
	static const struct stream_service service = { 9, 0, take };
	static char large_frame[TCP_WND + 256];
	struct udp_pcb *socket;

	net_take_large_frames(large_frame, sizeof(large_frame));
	net_init();
	stream_listen(&service);
	socket = udp_new();
	if (!socket || udp_bind(socket, IP_ADDR_ANY, 7))
		panic("cannot open UDP port 7");
	udp_recv(socket, echo, NULL);
	net_await_link();
	sysctl_report_ready();
	net_serve();
}
