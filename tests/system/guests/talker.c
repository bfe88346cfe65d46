// SPDX-License-Identifier: BSD-2-Clause
/*
 * A guest that uses conduits, by the words of its command line:
 *
 *   echo=NAME     writes back what each caller sends
 *   greet=NAME    writes one line to each caller, and hangs up
 *   garble=NAME   gives each caller impossible indices
 *   faint=NAME    greets its first caller, and suspends unasked
 *   hoard=NAME    calls itself with all of its slots, and powers off with the streams open
 *   call=NAME     sends bytes=COUNT, checks that they come back, and says how that ended
 *
 * With no bytes=, a call lasts until its peer ends it.
 */
#include "conduit/conduit.h"
#include "core/cmdline.h"
#include "core/console.h"
#include "core/event.h"
#include "core/format.h"
#include "core/platform.h"
#include "core/power.h"
#include "store/sysctl.h"

#define SERVERS 4
/* It divides no ring, so that every copy wraps somewhere else. */
#define CHUNK 5003

static const char *const states[] = { "waiting", "open", "ended", "denied", "refused", "busy" };

static struct server {
	struct conduit conduit;
	char buffer[CHUNK];
	size_t size, written;
} servers[SERVERS] __noinit;
static char served[NOXS_CONDUIT_NAME_SIZE];

static void next_caller(struct conduit *conduit)
{
	struct server *server = container_of(conduit, struct server, conduit);

	if (conduit->state > NOXS_CONDUIT_ENDED) {
		console_line("accept: %s", states[conduit->state]);
		return;
	}
	server->size = server->written = 0;
	conduit_close(conduit);
	conduit_accept(conduit, served);
}

static void echo(struct conduit *conduit)
{
	struct server *server = container_of(conduit, struct server, conduit);

	do {
		if (server->written == server->size) {
			server->size = conduit_read(conduit, server->buffer, CHUNK);
			server->written = 0;
		}
		server->written += conduit_write(conduit, server->buffer + server->written,
						 server->size - server->written);
	} while (server->size && server->written == server->size);
	if (conduit->state != NOXS_CONDUIT_OPEN)
		next_caller(conduit);
}

static void greet(struct conduit *conduit)
{
	conduit_write(conduit, "hello\n", 6);
	next_caller(conduit);
}

static void garble(struct conduit *conduit)
{
	if (conduit->state != NOXS_CONDUIT_OPEN) {
		next_caller(conduit);
		return;
	}
	conduit->stream.shared->rings[1].produced = NOXS_VCHAN_RING + 1;
	conduit->stream.shared->rings[0].consumed = 1;
	event_notify(conduit->port);
}

/* Without a word, it might be gone before Dom0 has seen it take the call, which is then refused. */
static void faint(struct conduit *conduit)
{
	if (conduit->state != NOXS_CONDUIT_OPEN)
		return;
	conduit_write(conduit, "hello\n", 6);
	power_down(SHUTDOWN_suspend);
}

static void serve(const char *word, void (*handler)(struct conduit *conduit))
{
	struct span name;

	if (!cmdline_find(word, &name))
		return;
	format_text(served, sizeof(served), "%.*s", name.length, name.text);
	for (struct server *server = servers; server < servers + SERVERS; server++) {
		server->size = server->written = 0;
		server->conduit.changed = handler;
		conduit_accept(&server->conduit, served);
	}
}

static uint8_t pattern(uint32_t at)
{
	return at * 2654435761U >> 24;
}

/* Returns whether it moved any. */
static bool exchange(struct conduit *conduit, uint32_t count, uint32_t *sent, uint32_t *checked)
{
	static uint8_t buffer[CHUNK] __noinit;
	static uint32_t first, end;
	uint32_t before = *sent + *checked;
	uint8_t received[CHUNK];
	size_t size;

	if (*sent == end)
		for (first = end; end < count && end - first < CHUNK; end++)
			buffer[end - first] = pattern(end);
	*sent += conduit_write(conduit, buffer + (*sent - first), end - *sent);
	size = conduit_read(conduit, received, sizeof(received));
	for (size_t i = 0; i < size && received[i] == pattern(*checked); i++)
		++*checked;
	return *sent + *checked != before;
}

static void call(struct span name)
{
	uint32_t count = 0, sent = 0, checked = 0;
	char text[NOXS_CONDUIT_NAME_SIZE];
	static struct conduit conduit;
	struct span value;

	if (cmdline_find("bytes=", &value))
		span_to_number(value, UINT32_MAX, &count);
	format_text(text, sizeof(text), "%.*s", name.length, name.text);
	conduit_connect(&conduit, text);
	while (conduit.state == NOXS_CONDUIT_WAITING)
		event_dispatch(CLOCK_NEVER);
	console_line("call: %s", states[conduit.state]);
	while (conduit.state == NOXS_CONDUIT_OPEN && (!count || checked < count))
		if (!exchange(&conduit, count, &sent, &checked) &&
		    conduit.state == NOXS_CONDUIT_OPEN)
			event_dispatch(CLOCK_NEVER);
	console_line("call: %u bytes came back intact, and it is %s", checked,
		     states[conduit.state]);
	conduit_close(&conduit);
}

static void hoard(struct span name)
{
	static struct conduit ends[NOXS_CONDUIT_SLOTS];

	format_text(served, sizeof(served), "%.*s", name.length, name.text);
	for (struct conduit *pair = ends; pair < ends + NOXS_CONDUIT_SLOTS; pair += 2) {
		conduit_accept(&pair[0], served);
		conduit_connect(&pair[1], served);
		while (pair[1].state == NOXS_CONDUIT_WAITING)
			event_dispatch(CLOCK_NEVER);
		if (pair[1].state != NOXS_CONDUIT_OPEN)
			break;
	}
	sysctl_report_ready();
	power_down(SHUTDOWN_poweroff);
}

void guest_main(void)
{
	struct span name;

	serve("echo=", echo);
	serve("greet=", greet);
	serve("garble=", garble);
	serve("faint=", faint);
	if (cmdline_find("hoard=", &name))
		hoard(name);
	sysctl_report_ready();
	if (cmdline_find("call=", &name))
		call(name);
}
