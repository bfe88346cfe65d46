/* SPDX-License-Identifier: BSD-2-Clause */
/* Time, from the page that Xen shares with the guest. Reading it makes no hypercall. */
#ifndef CORE_CLOCK_H
#define CORE_CLOCK_H

#include "core/base.h"

#define MILLISECOND 1000000UL
#define SECOND 1000000000UL
#define CLOCK_NEVER UINT64_MAX

/* Nanoseconds that never go back, and stand still while the guest is saved. Deadlines use them. */
uint64_t clock_now(void);
/* What that last gave. Where Xen emulates the TSC, each reading is an exit. */
uint64_t clock_latest(void);

/* Nanoseconds since 1970, in UTC. */
uint64_t clock_wall(void);

/* A deadline that has not passed, as Xen counts time. */
uint64_t clock_to_host(uint64_t deadline);

/* In a new domain, go on from that reading of clock_now(). */
void clock_resume(uint64_t stopped_at);

static inline uint64_t clock_cycles(void)
{
	uint32_t low, high;

	__asm__ __volatile__("lfence; rdtsc" : "=a"(low), "=d"(high) : : "memory");
	return (uint64_t)high << 32 | low;
}

#endif /* CORE_CLOCK_H */
