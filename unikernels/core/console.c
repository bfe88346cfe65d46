// SPDX-License-Identifier: BSD-2-Clause
#include "core/console.h"

#include <xen/io/console.h>

#include "core/event.h"
#include "core/platform.h"

/* Well above the pauses of a reader that limits a guest's rate, as xenconsoled does. */
#define PATIENCE (2 * SECOND)
#define RECHECK (50 * MILLISECOND)
#define RING_SIZE sizeof(ring->out)

static struct xencons_interface *ring;
static evtchn_port_t port;
/* Ahead of the ring's own index until publish(). */
static XENCONS_RING_IDX produced;
/* The last wait ran out, and the reader has taken nothing since. */
static bool unread;

static bool attach(void)
{
	struct channel channel;

	if (ring)
		return true;
	channel = platform_console();
	if (!channel.port)
		return false;
	ring = channel.page;
	port = channel.port;
	produced = ring->out_prod;
	return true;
}

static void publish(void)
{
	if (READ_ONCE(ring->out_prod) == produced)
		return;
	xen_wmb();
	WRITE_ONCE(ring->out_prod, produced);
	event_notify(port);
}

/* A reader's index that makes no sense shows as a ring that is more than full. */
static XENCONS_RING_IDX backlog(void)
{
	return produced - READ_ONCE(ring->out_cons);
}

static bool await_backlog(XENCONS_RING_IDX most)
{
	uint64_t deadline = clock_now() + PATIENCE;

	publish();
	while (backlog() > most) {
		if (clock_now() >= deadline)
			return false;
		/* A reader other than chaosd makes room without a notice. */
		event_await(port, clock_now() + RECHECK);
	}
	return true;
}

static void put(struct sink *sink, char c)
{
	(void)sink;
	if (backlog() >= RING_SIZE && (unread || !await_backlog(RING_SIZE - 1))) {
		unread = true;
		return;
	}
	unread = false;
	xen_rmb();
	ring->out[MASK_XENCONS_IDX(produced++, ring->out)] = c;
}

static struct sink ring_sink = { put };

void console_write(const char *bytes, size_t size)
{
	if (!attach())
		return;
	for (size_t i = 0; i < size; i++)
		put(&ring_sink, bytes[i]);
	publish();
}

void console_vline(const char *format, va_list *arguments)
{
	if (!attach())
		return;
	format_to_sink(&ring_sink, format, arguments);
	put(&ring_sink, '\n');
	publish();
}

void console_line(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	console_vline(format, &arguments);
	va_end(arguments);
}

void console_drain(void)
{
	if (ring && !unread)
		await_backlog(0);
}
