// SPDX-License-Identifier: BSD-2-Clause
/* What "chaos create -v" prints. */
#include "cli.h"

static void print_step(const char *name, uint64_t ns)
{
	fprintf(stderr, "%-8s %10.3f ms\n", name, (double)ns / 1e6);
}

void timing_print(const struct timing *timing, const struct chaos_guest *guest, bool is_ready)
{
	int64_t ended = is_ready ? now_ns() : timing->created;
	const char *step;
	uint64_t ns;

	print_step("config", timing->configured - timing->began);
	print_step("open", timing->opened - timing->configured);
	for (uint32_t i = 0; (step = chaos_guest_step(guest, i, &ns)); i++)
		print_step(step, ns);
	if (is_ready)
		print_step("ready", ended - timing->created);
	print_step("total", ended - timing->began);
}
