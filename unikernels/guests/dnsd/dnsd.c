// SPDX-License-Identifier: BSD-2-Clause
/* The authoritative name server of the zone in the ramdisk. */
#include <lwip/ip.h>
#include <lwip/udp.h>

#include "answer.h"
#include "core/cmdline.h"
#include "core/console.h"
#include "core/platform.h"
#include "core/power.h"
#include "core/ramdisk.h"
#include "master.h"
#include "net/net.h"
#include "net/server/report.h"
#include "net/server/stream.h"
#include "store/sysctl.h"

#define PORT 53
#define ZONE_FILE "zone"
/* Over TCP, each message follows its size. */
#define PREFIX_SIZE 2
#define MAX_TCP_QUERY 2048

struct connection {
	size_t size;
	uint8_t bytes[PREFIX_SIZE + MAX_TCP_QUERY];
};

static struct zone zone;
static uint8_t reply[PREFIX_SIZE + ANSWER_MAX_TCP] __noinit;

/* Without fragments, a datagram is always in one buffer. */
static void on_datagram(void *context, struct udp_pcb *socket, struct pbuf *query,
			const ip_addr_t *address, uint16_t port)
{
	size_t size = 0;
	struct pbuf *packet;

	(void)context;
	if (port && ip_addr_eq(ip_current_dest_addr(), netif_ip_addr4(netif_default)))
		size = answer_query(&zone, query->payload, query->len, false, reply);
	pbuf_free(query);
	packet = size ? pbuf_alloc(PBUF_TRANSPORT, size, PBUF_RAM) : NULL;
	if (!packet)
		return;
	memcpy(packet->payload, reply, size);
	udp_sendto(socket, packet, address, port);
	pbuf_free(packet);
}

static size_t size_wanted(const struct connection *connection)
{
	if (connection->size < PREFIX_SIZE)
		return PREFIX_SIZE;
	return PREFIX_SIZE + (connection->bytes[0] << 8 | connection->bytes[1]);
}

static void answer_on_stream(struct stream *stream, const uint8_t *query, size_t size)
{
	size = answer_query(&zone, query, size, true, reply + PREFIX_SIZE);
	if (!size) {
		stream_finish(stream);
		return;
	}
	reply[0] = size >> 8;
	reply[1] = size;
	stream_reply(stream, (struct span){ (char *)reply, PREFIX_SIZE + (int)size }, span_of(""));
}

static size_t take(struct stream *stream, void *state, const char *bytes, size_t size)
{
	struct connection *connection = state;

	size = LWIP_MIN(size, size_wanted(connection) - connection->size);
	memcpy(connection->bytes + connection->size, bytes, size);
	connection->size += size;
	if (size_wanted(connection) > sizeof(connection->bytes)) {
		stream_finish(stream);
	} else if (connection->size == size_wanted(connection)) {
		answer_on_stream(stream, connection->bytes + PREFIX_SIZE,
				 connection->size - PREFIX_SIZE);
		connection->size = 0;
	}
	return size;
}

static const uint8_t *origin_from_cmdline(void)
{
	static uint8_t origin[NAME_SIZE];
	const char *fault;
	struct span text;

	if (!cmdline_find("zone=", &text))
		return NULL;
	fault = name_parse(text, (const uint8_t *)"", origin);
	if (fault)
		panic("dnsd: bad name \"zone=%.*s\": %s", text.length, text.text, fault);
	return origin;
}

static void load_zone(void)
{
	struct fault fault;
	struct file file;

	if (!ramdisk_find_or_only(ZONE_FILE, &file))
		panic("dnsd: no zone: set \"ramdisk\" to a zone file, or to an archive with one named \"%s\"",
		      ZONE_FILE);
	if (!master_read(&zone, (struct span){ file.data, (int)file.size }, origin_from_cmdline(),
			 &fault))
		panic("dnsd: %s:%u: %s", file.path, fault.line, fault.text);
	if (heap_free_bytes() < LIMIT_LEAST_MEMORY)
		panic("dnsd: the zone leaves too little memory: give the guest more");
}

void guest_main(void)
{
	static const struct stream_service dns = { PORT, sizeof(struct connection), take };
	struct udp_pcb *socket;

	net_init();
	load_zone();
	socket = udp_new();
	if (!socket || udp_bind(socket, IP_ADDR_ANY, PORT) != ERR_OK)
		panic("cannot bind port %u", PORT);
	udp_recv(socket, on_datagram, NULL);
	stream_listen(&dns);
	report_memory_on_request();
	net_await_link();
	sysctl_report_ready();
	console_line("dnsd: ready on %s:%u, with %lu records",
		     ip4addr_ntoa(netif_ip4_addr(netif_default)), PORT, zone.record_count);
	net_serve();
}
