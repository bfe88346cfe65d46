// SPDX-License-Identifier: BSD-2-Clause
/*
 * httpd and its whole network stack, on a made-up vif and clock. Wrong would be: a crash or a
 * leak, whatever comes in, or a good client that is not served beside bad ones.
 */
#include <net/if_arp.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include "../system/wire/rogue.h"
#include "core/console.h"
#include "core/event.h"
#include "core/heap.h"
#include "core/platform.h"
#include "core/power.h"
#include "core/random.h"
#include "core/suspend.h"
#include "net/netfront.h"
#include "net/server/limits.h"
#include "net/timers.h"
#include "store/sysctl.h"

#include <cmocka.h>

#define GET "GET / HTTP/1.1\r\nHost: x\r\n\r\n"
#define PAGE_BYTES 200000
#define MSS 1460
#define IDLE_SECONDS 15

size_t __sanitizer_get_current_allocated_bytes(void);
size_t __sanitizer_get_allocated_size(const void *block);

static struct client {
	uint32_t seq, ack;
	bool accepted, finished, reset;
	size_t received;
} clients[UINT16_MAX + 1];

static char page[PAGE_BYTES], download[4 * PAGE_BYTES], console[128];
static size_t heap_size, largest_frame, free_at_start;
static void (*on_console_input)(void);
static uint64_t now = SECOND;
static struct netfront *vif;
static struct route route;
static struct rogue rogue;
static jmp_buf booted;

/* clang-format off */
const char *platform_cmdline(void) { return "ip=198.18.0.3/16"; }
struct span platform_ramdisk(void) { return (struct span){ page, sizeof(page) }; }
uint64_t clock_now(void) { return now; }
uint64_t clock_latest(void) { return now; }
uint64_t clock_wall(void) { return now; }
uint32_t random_u32(void) { return 2 * (uint32_t)random(); }
void console_listen(void (*handler)(void)) { on_console_input = handler; }
size_t console_read(char *bytes, size_t size) { *bytes = '\n'; return !!size; }
void store_on_change(struct hook *hook) { (void)hook; }
void suspend_on_fork(struct hook *hook) { (void)hook; }
void suspend_on_resume(struct hook *hook) { (void)hook; }
void sysctl_announce(void) {}
void sysctl_hold_ready(void) {}
void sysctl_release_ready(void) {}
void sysctl_report_ready(void) {}
bool netfront_open(struct netfront *opened) { vif = opened; return true; }
bool netfront_look(struct netfront *opened) { return opened; }
void *heap_take(size_t size) { return size < heap_free_bytes() ? malloc(size) : NULL; }
size_t heap_cost(const void *block) { return __sanitizer_get_allocated_size(block); }
/* clang-format on */

size_t heap_free_bytes(void)
{
	size_t used = __sanitizer_get_current_allocated_bytes();

	return used < heap_size ? heap_size - used : 0;
}

void console_line(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	format_vtext(console, sizeof(console), format, &arguments);
	va_end(arguments);
}

void panic(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	format_vtext(console, sizeof(console), format, &arguments);
	va_end(arguments);
	fprintf(stderr, "panic: %s\n", console);
	abort();
}

/* The first call brings the link up, and the second finds the guest serving. */
void event_dispatch(uint64_t deadline)
{
	(void)deadline;
	if (vif->mtu)
		longjmp(booted, 1);
	vif->mtu = NETFRONT_MAX_MTU;
	vif->cuts_segments = true;
	vif->link_changed(vif, true);
}

void *netfront_await_tx_buffer(struct netfront *unused)
{
	static char buffer[NETFRONT_TX_SIZE];

	(void)unused;
	return buffer;
}

void netfront_send(struct netfront *unused, const void *buffer, size_t size)
{
	(void)unused;
	frame_read_arp(buffer, size, &route);
}

static uint8_t drafted[16 * PAGE_SIZE];

void netfront_write(struct netfront *unused, struct netfront_draft *draft, size_t at,
		    const void *bytes, size_t size)
{
	(void)unused, (void)draft;
	memcpy(drafted + at, bytes, size);
}

void netfront_send_tcp(struct netfront *unused, struct netfront_draft *draft, size_t size,
		       size_t segment_size)
{
	struct segment segment;
	struct client *client;

	(void)unused, (void)draft;
	assert_true(size <= (segment_size ? 16 * PAGE_SIZE : FRAME_SIZE) && segment_size <= MSS);
	if (!frame_read_tcp(drafted, size, &route, &segment))
		return;
	rogue_hear(&rogue, &segment);
	client = &clients[segment.own_port];
	client->reset |= !!(segment.flags & TH_RST);
	if (segment.flags & TH_SYN) {
		client->accepted = true;
		client->ack = segment.seq + 1;
	} else if (segment.seq == client->ack) {
		if (client->received + segment.size <= sizeof(download))
			memcpy(download + client->received, segment.data, segment.size);
		client->received += segment.size;
		client->finished |= segment.flags & TH_FIN;
		client->ack += segment.size + (segment.flags & TH_FIN);
	}
	largest_frame = size > largest_frame ? size : largest_frame;
}

static void receive(const struct frame *frame, bool trusted)
{
	vif->received(vif, frame->bytes, frame->size, trusted);
	vif->drained(vif);
}

static void greet(void)
{
	struct frame frame;

	frame_arp(&frame, &route, ARPOP_REQUEST);
	receive(&frame, false);
}

static void send_with(uint16_t port, uint8_t flags, const char *text, uint16_t window, uint16_t mss)
{
	struct client *client = &clients[port];
	struct segment segment = { port,
				   80,
				   client->seq,
				   client->ack,
				   flags,
				   window,
				   mss ? OPTION_MSS(mss) : 0,
				   text,
				   strlen(text) };
	struct frame frame;

	client->seq += segment.size + !!(flags & (TH_SYN | TH_FIN));
	frame_tcp(&frame, &route, &segment);
	receive(&frame, false);
}

static void say(uint16_t port, const char *text)
{
	send_with(port, TH_ACK, text, UINT16_MAX, 0);
}

static void knock(uint16_t port, uint16_t window)
{
	clients[port] = (struct client){ 0 };
	send_with(port, TH_SYN, "", window, MSS);
}

static void open_connection(uint16_t port)
{
	knock(port, UINT16_MAX);
	assert_true(clients[port].accepted);
	say(port, "");
}

static void take_all(uint16_t port)
{
	for (size_t before = SIZE_MAX; before != clients[port].received; say(port, ""))
		before = clients[port].received;
}

static void fetch_pages(uint16_t port, const char *requests, size_t count)
{
	size_t each;

	say(port, requests);
	take_all(port);
	each = clients[port].received / count;
	assert_in_range(each, PAGE_BYTES, PAGE_BYTES + 200);
	for (size_t i = 1; i <= count; i++)
		assert_memory_equal(download + i * each - PAGE_BYTES, page, PAGE_BYTES);
}

static void pass_seconds(int seconds)
{
	for (int i = 0; i < 4 * seconds; i++) {
		now += SECOND / 4;
		timers_run();
	}
	greet();
}

static size_t connections(size_t *free_bytes)
{
	char *rest;

	on_console_input();
	*free_bytes = strtoul(console + strlen("memory: "), &rest, 10);
	return strtoul(rest + strlen(" bytes free, "), NULL, 10);
}

static int set_up(void **state)
{
	(void)state;
	greet();
	heap_size = __sanitizer_get_current_allocated_bytes() + (6 << 20);
	return 0;
}

/* Each test ends with this: time alone must bring everything back. */
static void all_is_freed(void)
{
	size_t free_bytes;

	pass_seconds(400);
	assert_int_equal(connections(&free_bytes), 0);
	assert_int_equal(free_bytes, free_at_start);
	assert_int_equal(timers_deadline(), CLOCK_NEVER);
}

#define TEST(name)                           \
	static void name##_body(void);       \
	static void name(void **state)       \
	{                                    \
		set_up(state);               \
		connections(&free_at_start); \
		name##_body();               \
		all_is_freed();              \
	}                                    \
	static void name##_body(void)

TEST(pipelined_replies_come_whole_and_in_large_frames)
{
	open_connection(1);
	fetch_pages(1, GET GET GET, 3);
	assert_true(largest_frame > 10 * MSS);
	assert_false(clients[1].finished);
}

TEST(a_client_that_closes_early_still_gets_its_reply)
{
	open_connection(1);
	send_with(1, TH_ACK | TH_FIN, GET, UINT16_MAX, 0);
	fetch_pages(1, "", 1);
	assert_true(clients[1].finished);
}

TEST(a_port_in_time_wait_can_connect_again)
{
	for (int i = 0; i < 2; i++) {
		open_connection(1);
		fetch_pages(1, "GET / HTTP/1.0\r\n\r\n", 1);
		assert_true(clients[1].finished);
		send_with(1, TH_ACK | TH_FIN, "", UINT16_MAX, 0);
	}
}

TEST(a_syn_flood_displaces_only_itself)
{
	size_t free_bytes;

	open_connection(1);
	for (uint16_t port = 1000; port < 6000; port++) {
		knock(port, UINT16_MAX);
		if (port == 5900)
			knock(2, UINT16_MAX);
	}
	assert_int_equal(connections(&free_bytes), LIMIT_HALF_OPEN + 1);
	fetch_pages(1, GET, 1);
	fetch_pages(2, GET, 1);
}

TEST(idle_connections_make_way_and_busy_ones_do_not)
{
	size_t free_bytes;

	open_connection(1);
	say(1, GET);
	for (uint16_t port = 1000; port < 2000; port++)
		open_connection(port);
	assert_int_equal(connections(&free_bytes), LIMIT_CONNECTIONS);
	assert_true(clients[1000].reset);
	fetch_pages(1, "", 1);
	fetch_pages(1999, GET, 1);
}

TEST(trickling_clients_are_cut_off)
{
	open_connection(1);
	say(1, "GET / HTTP/1.1\r\nHost: ");
	knock(2, 1000);
	send_with(2, TH_ACK, GET, 1000, 0);
	knock(3, 4000);
	send_with(3, TH_ACK, GET, 4000, 0);
	for (int second = 1; second <= 4 * IDLE_SECONDS; second++) {
		pass_seconds(1);
		if (second != IDLE_SECONDS)
			assert_int_equal(clients[1].finished, second > IDLE_SECONDS);
		if (!clients[1].finished)
			say(1, "x");
		if (second % 4 == 0)
			send_with(2, TH_ACK, "", 1000, 0);
		send_with(3, TH_ACK, "", 4000, 0);
	}
	assert_true(clients[2].reset);
	assert_false(clients[3].reset);
}

TEST(stalled_downloads_cannot_fill_the_heap)
{
	heap_size -= 4 << 20;
	open_connection(1);
	say(1, GET);
	for (uint16_t port = 1000; port < 1000 + LIMIT_CONNECTIONS; port++) {
		knock(port, UINT16_MAX);
		say(port, GET);
	}
	fetch_pages(1, "", 1);
	heap_size += 4 << 20;
}

TEST(segments_out_of_order_cannot_fill_the_heap)
{
	char filler[FRAME_MAX_DATA] = "";

	memset(filler, 'x', sizeof(filler) - 1);
	for (uint16_t port = 1000; port < 1200; port++) {
		open_connection(port);
		clients[port].seq++;
		for (int i = 0; i < 40; i++)
			say(port, filler);
	}
	open_connection(1);
	fetch_pages(1, GET, 1);
}

/* Left to itself, lwIP fails an assertion in each case. */
TEST(a_window_or_segment_size_that_changes_does_no_harm)
{
	static const char head[] = "HEAD / HTTP/1.1\r\nHost: x\r\n\r\n";

	knock(1, 0);
	send_with(1, TH_ACK, head, 0, 0);
	send_with(1, TH_ACK, head, 10, 0);
	knock(2, UINT16_MAX);
	send_with(2, TH_ACK, head, 0, 0);
	send_with(2, TH_ACK, head, 10, 1);
}

TEST(malformed_frames_do_no_harm)
{
	const char *more = getenv("CHAOS_SEEDS");
	unsigned int seeds = more ? strtoul(more, NULL, 10) : 6;
	size_t full_size = heap_size, handshakes = 0;
	struct frame frame;

	for (unsigned int seed = 1; seed <= seeds; seed++) {
		rogue = (struct rogue){ &route, 80, seed,
					.request = GET "HEAD / HTTP/1.0\r\n\r\n" };
		rogue.request_size = seed % 2 ? strlen(GET) : strlen(rogue.request);
		/* Each third run is short of memory. */
		heap_size = seed % 3 ? full_size : full_size - free_at_start + 100000;
		for (int i = 0; i < 20000; i++) {
			rogue_next(&rogue, &frame);
			now += (seed % 4) * (seed % 4) * 3 * MILLISECOND;
			receive(&frame, i % 2);
			if (i % 100 == 0)
				greet();
		}
		handshakes += rogue.handshakes;
	}
	assert_true(handshakes > 100 * seeds);
	heap_size = full_size;
	open_connection(1);
	fetch_pages(1, GET, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pipelined_replies_come_whole_and_in_large_frames),
		cmocka_unit_test(a_client_that_closes_early_still_gets_its_reply),
		cmocka_unit_test(a_port_in_time_wait_can_connect_again),
		cmocka_unit_test(a_syn_flood_displaces_only_itself),
		cmocka_unit_test(idle_connections_make_way_and_busy_ones_do_not),
		cmocka_unit_test(trickling_clients_are_cut_off),
		cmocka_unit_test(stalled_downloads_cannot_fill_the_heap),
		cmocka_unit_test(segments_out_of_order_cannot_fill_the_heap),
		cmocka_unit_test(a_window_or_segment_size_that_changes_does_no_harm),
		cmocka_unit_test(malformed_frames_do_no_harm),
	};

	for (size_t i = 0; i < sizeof(page); i++)
		page[i] = 'a' + random() % 26;
	route = route_to(__builtin_bswap32(0xc6120003));
	heap_size = SIZE_MAX;
	if (!setjmp(booted))
		guest_main();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
