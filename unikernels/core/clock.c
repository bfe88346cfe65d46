// SPDX-License-Identifier: BSD-2-Clause
#include "core/clock.h"

#include "core/platform.h"

/* The guest's clock less the host's, modulo 2^64. */
static uint64_t offset;
static uint64_t latest;

/* Xen makes a version odd while it changes the fields that the version covers. */
static uint32_t begin_read(const uint32_t *version)
{
	uint32_t seen = READ_ONCE(*version);

	xen_rmb();
	return seen;
}

static bool was_torn(const uint32_t *version, uint32_t seen)
{
	xen_rmb();
	return (seen & 1) || READ_ONCE(*version) != seen;
}

static uint64_t cycles_to_time(const struct vcpu_time_info *time, uint64_t cycles)
{
	cycles = time->tsc_shift < 0 ? cycles >> -time->tsc_shift : cycles << time->tsc_shift;
	return (unsigned __int128)cycles * time->tsc_to_system_mul >> 32;
}

static uint64_t host_now(void)
{
	const struct vcpu_time_info *time = &shared_info->vcpu_info[0].time;
	uint32_t version;
	uint64_t now;

	do {
		version = begin_read(&time->version);
		now = time->system_time +
		      cycles_to_time(time, clock_cycles() - time->tsc_timestamp);
	} while (was_torn(&time->version, version));
	return now;
}

uint64_t clock_now(void)
{
	uint64_t now = host_now() + offset;

	/* A move to another CPU can step the time back a little. */
	if (now > latest)
		latest = now;
	return latest;
}

uint64_t clock_latest(void)
{
	return latest;
}

uint64_t clock_wall(void)
{
	uint32_t version;
	uint64_t start;

	do {
		version = begin_read(&shared_info->wc_version);
		start = ((uint64_t)shared_info->wc_sec_hi << 32 | shared_info->wc_sec) * SECOND +
			shared_info->wc_nsec;
	} while (was_torn(&shared_info->wc_version, version));
	return start + host_now();
}

uint64_t clock_to_host(uint64_t deadline)
{
	return deadline - offset;
}

void clock_resume(uint64_t stopped_at)
{
	offset = stopped_at - host_now();
}
