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
static void (*on_input)(void);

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
	bool awaited = false;

	publish();
	while (backlog() > most && clock_now() < deadline) {
		/* A reader other than chaosd makes room without a notice. */
		event_await(port, clock_now() + RECHECK);
		awaited = true;
	}
	/* Waiting may have used up a notice of input. */
	if (awaited && on_input)
		event_raise(port);
	return backlog() <= most;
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

/* A writer's index that makes no sense shows as no input. */
static XENCONS_RING_IDX input_size(void)
{
	XENCONS_RING_IDX size = READ_ONCE(ring->in_prod) - ring->in_cons;

	return size <= sizeof(ring->in) ? size : 0;
}

size_t console_read(char *bytes, size_t size)
{
	size_t waiting = attach() ? input_size() : 0;

	if (size > waiting)
		size = waiting;
	if (!size)
		return 0;
	xen_rmb();
	for (size_t i = 0; i < size; i++)
		bytes[i] = ring->in[MASK_XENCONS_IDX(ring->in_cons + i, ring->in)];
	xen_wmb();
	WRITE_ONCE(ring->in_cons, ring->in_cons + size);
	event_notify(port);
	return size;
}

static void on_event(void *context)
{
	(void)context;
	if (!input_size())
		return;
	on_input();
	if (input_size())
		event_raise(port);
}

static void start_listening(void)
{
	if (!attach())
		return;
	event_listen(port, on_event, NULL);
	event_raise(port);
}

void console_listen(void (*handler)(void))
{
	if (!on_input)
		start_listening();
	on_input = handler;
}

void console_resume(void)
{
	ring = NULL;
	unread = false;
	if (on_input)
		start_listening();
}
