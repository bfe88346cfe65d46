/* SPDX-License-Identifier: BSD-2-Clause */
/* What "chaos create -v" prints. */
#ifndef TIMING_H
#define TIMING_H

#include <stdbool.h>

#include "chaos.h"

/* The moments of a create that libchaos does not see, from timing_now(). */
struct timing {
	uint64_t began;
	uint64_t configured;
	uint64_t opened;
	uint64_t created;
};

uint64_t timing_now(void);
/* To standard error. With `is_ready`, the time since the create counts as the guest's boot. */
void timing_print(const struct timing *timing, const struct chaos_guest *guest, bool is_ready);

#endif
