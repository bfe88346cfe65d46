// SPDX-License-Identifier: BSD-2-Clause
#include "store/xenbus.h"

#include <xen/io/xs_wire.h>

#include "core/console.h"
#include "core/event.h"
#include "core/platform.h"
#include "core/power.h"

#define PATH_SIZE 128
#define WATCH_TOKEN "w"

static struct xenstore_domain_interface *ring;
static evtchn_port_t port;
static void (*on_watch)(void);
static bool watch_fired;
static uint32_t last_request;
static XENSTORE_RING_IDX produced;

static struct xsd_sockmsg header;
static char payload[XENSTORE_PAYLOAD_MAX + 1] __noinit;

static uint32_t ring_fill(const XENSTORE_RING_IDX *head, const XENSTORE_RING_IDX *tail)
{
	uint32_t fill = READ_ONCE(*head) - READ_ONCE(*tail);

	if (fill > XENSTORE_RING_SIZE)
		panic("XenStore's ring is corrupt");
	xen_rmb();
	return fill;
}

static bool has_input(void)
{
	return ring_fill(&ring->rsp_prod, &ring->rsp_cons);
}

static void receive_bytes(void *bytes, size_t size)
{
	for (char *at = bytes; size; size--) {
		while (!has_input())
			event_await(port, CLOCK_NEVER);
		*at++ = ring->rsp[MASK_XENSTORE_IDX(ring->rsp_cons)];
		xen_wmb();
		WRITE_ONCE(ring->rsp_cons, ring->rsp_cons + 1);
		xen_mb();
		/* The daemon waits for a notice only when it has filled the ring. */
		if (ring_fill(&ring->rsp_prod, &ring->rsp_cons) >= XENSTORE_RING_SIZE - 1)
			event_notify(port);
	}
}

/* Take one message. Requests whose reply nobody waits for have the id 0. */
static void receive(void)
{
	receive_bytes(&header, sizeof(header));
	if (header.len > XENSTORE_PAYLOAD_MAX)
		panic("XenStore sent a message of %u bytes", header.len);
	receive_bytes(payload, header.len);
	payload[header.len] = '\0';
	if (header.type == XS_WATCH_EVENT)
		watch_fired = true;
	else if (header.type == XS_ERROR && !header.req_id)
		console_line("XenStore refused a request: %s", payload);
}

/* How many bytes can be written in one piece, once that is more than none. */
static size_t await_room(void)
{
	size_t to_end = XENSTORE_RING_SIZE - MASK_XENSTORE_IDX(produced);

	for (;;) {
		size_t room = XENSTORE_RING_SIZE - ring_fill(&produced, &ring->req_cons);

		if (room)
			return room < to_end ? room : to_end;
		event_notify(port);
		/* The daemon may in turn be waiting for room for its replies. */
		if (has_input())
			receive();
		else
			event_await(port, CLOCK_NEVER);
	}
}

static void send_bytes(const void *bytes, size_t size)
{
	for (const char *at = bytes; size;) {
		size_t part = await_room();

		if (part > size)
			part = size;
		memcpy(&ring->req[MASK_XENSTORE_IDX(produced)], at, part);
		xen_wmb();
		produced += part;
		WRITE_ONCE(ring->req_prod, produced);
		at += part;
		size -= part;
	}
}

/* Waiting uses up the port's events, which on_event() must still hear of. */
static void hand_back_events(void)
{
	if (watch_fired || has_input())
		event_raise(port);
}

static void send(uint32_t type, uint32_t id, const char *directory, const char *key,
		 const char *data, size_t data_size)
{
	char path[PATH_SIZE];
	size_t path_size =
		format_text(path, sizeof(path), key ? "%s/%s" : "%s", directory, key) + 1;
	struct xsd_sockmsg request = { .type = type, .req_id = id, .len = path_size + data_size };

	send_bytes(&request, sizeof(request));
	send_bytes(path, path_size);
	send_bytes(data, data_size);
	event_notify(port);
	hand_back_events();
}

/* Unless it is an error, the reply is left in header and payload. */
static bool ask(uint32_t type, const char *directory, const char *key)
{
	last_request = last_request % UINT32_MAX + 1;
	send(type, last_request, directory, key, NULL, 0);
	do
		receive();
	while (header.type == XS_WATCH_EVENT || header.req_id != last_request);
	hand_back_events();
	return header.type == type;
}

struct span xenbus_list(const char *directory, const char *key)
{
	return (struct span){ payload, ask(XS_DIRECTORY, directory, key) ? (int)header.len : 0 };
}

bool xenbus_read(const char *directory, const char *key, char *value, size_t size)
{
	if (!ask(XS_READ, directory, key) || header.len >= size)
		return false;
	memcpy(value, payload, header.len + 1);
	return true;
}

void xenbus_write(const char *directory, const char *key, const char *value)
{
	send(XS_WRITE, 0, directory, key, value, strlen(value));
}

void xenbus_watch(const char *directory, const char *key)
{
	send(XS_WATCH, 0, directory, key, WATCH_TOKEN, sizeof(WATCH_TOKEN));
}

void xenbus_unwatch(const char *directory, const char *key)
{
	send(XS_UNWATCH, 0, directory, key, WATCH_TOKEN, sizeof(WATCH_TOKEN));
}

static void on_event(void *context)
{
	(void)context;
	while (has_input())
		receive();
	if (watch_fired) {
		watch_fired = false;
		on_watch();
	}
}

bool xenbus_init(void (*watch_handler)(void))
{
	struct channel channel = platform_xenstore();

	if (!channel.port)
		return false;
	ring = channel.page;
	port = channel.port;
	produced = ring->req_prod;
	on_watch = watch_handler;
	event_listen(port, on_event, NULL);
	return true;
}
