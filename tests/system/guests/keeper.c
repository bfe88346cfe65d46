// SPDX-License-Identifier: BSD-2-Clause
/* A guest whose answers show whether a save or a migration lost anything. */
#include <lwip/tcp.h>

#include "core/cmdline.h"
#include "core/console.h"
#include "core/event.h"
#include "core/platform.h"
#include "core/power.h"
#include "core/random.h"
#include "core/suspend.h"
#include "net/net.h"
#include "net/timers.h"
#include "pvh/memory.h"
#include "store/sysctl.h"

#define PORT 7
#define PAGE_WORDS (PAGE_SIZE / sizeof(uint64_t))
/* For the rings and buffers of a vif that comes later. */
#define RESERVE (320 * 1024UL)
#define DIRTY_PAGES 16
#define DIRTY_INTERVAL (10 * MILLISECOND)

static uint32_t lines, resumes;

static uint64_t (*pages)[PAGE_WORDS];
static size_t page_count;
/* Pages are written in turn, and each holds the number of its last write. */
static uint64_t writes;
static bool damaged;

static uint64_t pattern(uint64_t write, size_t word)
{
	return (write * PAGE_WORDS + word + 1) * 0x9e3779b97f4a7c15UL;
}

static void check_page(uint64_t write)
{
	const uint64_t *page = pages[write % page_count];
	uint64_t wrong = 0;

	for (size_t i = 0; i < PAGE_WORDS; i++)
		wrong |= page[i] ^ pattern(write, i);
	if (wrong && !damaged)
		console_line("keeper: frame %lx is damaged", frame_of(page));
	damaged |= wrong != 0;
}

static void write_page(void)
{
	uint64_t *page = pages[writes % page_count];

	if (writes >= page_count)
		check_page(writes - page_count);
	for (size_t i = 0; i < PAGE_WORDS; i++)
		page[i] = pattern(writes, i);
	writes++;
}

static void fill_memory(void)
{
	size_t left = memory_left();

	if (left < RESERVE + PAGE_SIZE)
		panic("keeper: no memory is spare");
	page_count = (left - RESERVE) / PAGE_SIZE;
	pages = memory_take(page_count * PAGE_SIZE);
	while (writes < page_count)
		write_page();
}

static bool is_intact(void)
{
	for (uint64_t write = writes - page_count; write < writes; write++)
		check_page(write);
	return !damaged;
}

static err_t answer(struct tcp_pcb *connection)
{
	char line[80];
	size_t length = format_text(line, sizeof(line), "%u %lu %08x%08x %u %s\n", ++lines,
				    clock_wall() / SECOND, random_u32(), random_u32(), resumes,
				    is_intact() ? "intact" : "damaged");

	return tcp_write(connection, line, length, TCP_WRITE_FLAG_COPY);
}

/* A client that sends lines much faster than it takes the answers is cut off. */
static err_t on_data(void *context, struct tcp_pcb *connection, struct pbuf *data, err_t error)
{
	(void)context;
	if (!data) {
		error = tcp_close(connection);
	} else {
		for (uint16_t i = 0; i < data->tot_len && !error; i++)
			if (pbuf_get_at(data, i) == '\n')
				error = answer(connection);
		tcp_recved(connection, data->tot_len);
		pbuf_free(data);
	}
	if (!error)
		return ERR_OK;
	tcp_abort(connection);
	return ERR_ABRT;
}

static err_t on_accept(void *context, struct tcp_pcb *connection, err_t error)
{
	(void)context;
	if (error != ERR_OK)
		return error;
	tcp_nagle_disable(connection);
	tcp_recv(connection, on_data);
	return ERR_OK;
}

static void count_resume(void)
{
	resumes++;
}

static _Noreturn void serve_and_dirty(void)
{
	for (;;) {
		uint64_t next = clock_now() + DIRTY_INTERVAL;

		timers_run();
		while (clock_now() < next)
			event_dispatch(next);
		for (int i = 0; i < DIRTY_PAGES; i++)
			write_page();
	}
}

void guest_main(void)
{
	static struct hook resumed = { .run = count_resume };
	struct span rest;

	suspend_on_resume(&resumed);
	net_init();
	net_listen(PORT, on_accept);
	fill_memory();
	net_await_link();
	sysctl_report_ready();
	console_line("keeper: ready, with a pattern of %lu KiB", page_count * PAGE_SIZE >> 10);
	if (cmdline_find("dirty", &rest) && !rest.length)
		serve_and_dirty();
	net_serve();
}
