// SPDX-License-Identifier: BSD-2-Clause
#include "net/server/report.h"

#include <lwip/priv/tcp_priv.h>

#include "core/console.h"
#include "core/heap.h"
#include "net/timers.h"

static void report(void)
{
	unsigned int connections = 0;
	size_t bytes;

	timers_run();
	bytes = heap_free_bytes();
	for (const struct tcp_pcb *pcb = tcp_tw_pcbs; pcb; pcb = pcb->next)
		bytes += heap_cost(pcb);
	for (const struct tcp_pcb *pcb = tcp_active_pcbs; pcb; pcb = pcb->next)
		connections++;
	console_line("memory: %lu bytes free, %u connections", bytes, connections);
}

static void on_input(void)
{
	char input[64];
	size_t size = console_read(input, sizeof(input));

	if (memchr(input, '\n', size) || memchr(input, '\r', size))
		report();
}

void report_memory_on_request(void)
{
	console_listen(on_input);
}
