// SPDX-License-Identifier: BSD-2-Clause
#include "base/steps.h"

#include "base/system.h"

struct steps steps_begin(void)
{
	return (struct steps){ .last_ns = monotonic_ns() };
}

void steps_note(struct steps *steps, enum step step)
{
	int64_t before;

	if (!steps)
		return;
	before = steps->last_ns;
	steps->last_ns = monotonic_ns();
	steps->ns[step] += (uint64_t)steps->last_ns - before;
}

void steps_include(struct steps *steps, const struct steps *theirs)
{
	for (int step = 0; step < STEP_COUNT; step++) {
		steps->ns[step] += theirs->ns[step];
		steps->last_ns += theirs->ns[step];
	}
	steps_note(steps, STEP_REQUEST);
}

const char *step_name(enum step step)
{
	static const char names[STEP_COUNT][8] = {
		[STEP_REQUEST] = "request", [STEP_CHECK] = "check",	[STEP_DOMAIN] = "domain",
		[STEP_MEMORY] = "memory",   [STEP_RECORD] = "record",	[STEP_STORE] = "store",
		[STEP_KERNEL] = "kernel",   [STEP_DEVICES] = "devices", [STEP_LOAD] = "load",
		[STEP_START] = "start",
	};

	return names[step];
}
