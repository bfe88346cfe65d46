// SPDX-License-Identifier: BSD-2-Clause
#include "events.h"

#include "core/cmdline.h"
#include "core/event.h"
#include "core/suspend.h"
#include "endpoint.h"
#include "net/net.h"
#include "outlet.h"
#include "py/mphal.h"
#include "py/runtime.h"
#include "store/store.h"

/* A step is a jump, a call or an item, and takes from tens of nanoseconds up. */
#define STEPS_BETWEEN_EVENTS 512
#define LONGEST (1UL << 62)

int steps_until_events;
static bool has_network;

const char *events_start_network(void)
{
	static struct hook forked = { .run = endpoints_disown };
	struct span address;
	uint32_t id;

	if (has_network)
		return NULL;
	if (!device_first(NOXS_DEVICE_VIF, 0, &id))
		return "no network: the guest has no vif";
	if (!cmdline_find("ip=", &address))
		return "no network: add ip=ADDRESS/PREFIX to the command line";
	net_init();
	suspend_on_fork(&forked);
	has_network = true;
	net_await_link();
	return NULL;
}

void events_await(uint64_t deadline)
{
	outlet_flush();
	if (has_network)
		net_poll(deadline);
	else
		event_dispatch(deadline);
}

uint64_t events_duration(mp_obj_t seconds)
{
	mp_float_t duration = mp_obj_get_float(seconds) * SECOND;

	if (!(duration >= 0))
		mp_raise_ValueError(MP_ERROR_TEXT("the time must not be negative"));
	return duration < LONGEST ? (uint64_t)duration : LONGEST;
}

void take_events(void)
{
	steps_until_events = STEPS_BETWEEN_EVENTS;
	events_await(0);
}

/* The big integers' m_malloc(). */
void *step_and_allocate(size_t size);

void *step_and_allocate(size_t size)
{
	steps_until_events -= STEPS_BETWEEN_EVENTS / 64;
	count_step();
	return m_malloc(size);
}

static uint64_t deadline_in(uint64_t count, uint64_t unit)
{
	return count < LONGEST / unit ? clock_now() + count * unit : CLOCK_NEVER;
}

static void sleep_until(uint64_t deadline)
{
	do
		events_await(deadline);
	while (clock_now() < deadline);
}

void await_event_ms(mp_uint_t ms)
{
	events_await(deadline_in(ms, MILLISECOND));
}

void mp_hal_delay_ms(mp_uint_t ms)
{
	sleep_until(deadline_in(ms, MILLISECOND));
}

void mp_hal_delay_us(mp_uint_t us)
{
	sleep_until(deadline_in(us, MILLISECOND / 1000));
}

void mp_time_sleep(mp_obj_t seconds)
{
	sleep_until(deadline_in(events_duration(seconds), 1));
}
