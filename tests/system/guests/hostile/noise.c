// SPDX-License-Identifier: BSD-2-Clause
/* Floods, and garbage on the console's ring and in XenStore. */
#include "hostile.h"

#include <xen/io/console.h>

#include "core/console.h"
#include "core/event.h"
#include "core/format.h"
#include "core/platform.h"
#include "store/xenbus.h"

#define ROUND (300 * MILLISECOND)

/* Every channel, without a pause. Each event on a vif's control page has a change, and half of the
 * rest. */
uint32_t storm(void)
{
	static bool connected;
	uint32_t count = 0;

	for_each_end(end)
		if (!connected && end_reset(end))
			end_connect(end);
	connected = true;
	for (uint64_t deadline = clock_now() + ROUND; clock_now() < deadline; count++) {
		event_notify(platform_console().port);
		for_each_end(end) {
			end_set(end, "serial",
				end->entry.type == NOXS_DEVICE_VIF ? count : count / 2);
			noxs_front_write(end->page, &end->keys);
			event_notify(end->port);
			for (int i = 0; i < END_RINGS; i++)
				event_notify(end->ring_ports[i]);
		}
	}
	return count;
}

/* Keep the ring full of any bytes at all. Counts those that Dom0 took. */
uint32_t flood_console(void)
{
	const struct xencons_interface *ring = platform_console().page;
	uint32_t first = READ_ONCE(ring->out_cons);
	char bytes[sizeof(ring->out)];

	fill_at_random(bytes, sizeof(bytes));
	for (uint64_t deadline = clock_now() + ROUND; clock_now() < deadline;)
		console_write(bytes, sizeof(bytes));
	console_drain();
	return READ_ONCE(ring->out_cons) - first;
}

uint32_t corrupt_console(void)
{
	static const uint32_t indices[] = { 0, 1, 2047, 2048, 2049, INT32_MAX, UINT32_MAX };
	volatile struct xencons_interface *ring = platform_console().page;
	uint32_t count = 0, produced = ring->out_prod;

	for (uint64_t deadline = clock_now() + ROUND; clock_now() < deadline; count++) {
		fill_at_random(platform_console().page, PAGE_SIZE);
		ring->out_cons = PICK(indices);
		ring->out_prod = PICK(indices);
		ring->in_cons = PICK(indices);
		ring->in_prod = PICK(indices);
		event_notify(platform_console().port);
	}
	/* Dom0 may yet write back an index that it has read. */
	do {
		ring->out_prod = ring->out_cons = produced;
		event_sleep(clock_now() + 100 * MILLISECOND);
	} while (ring->out_cons != produced);
	return count;
}

static void offer_control_ring(void)
{
	char value[16];

	xenbus_write("device/vif/0", "ctrl-ring-ref", "8");
	if (!xenbus_read("device/vif/0", "ctrl-ring-ref", value, sizeof(value)) || *value)
		console_line("BREACH: can offer a control ring");
}

/* Every folder that the guest may write, and that Dom0 reads. */
uint32_t corrupt_xenstore(void)
{
	static const char *const folders[] = { "data", "control", "device/vif/0",
					       "device/vif/0/queue-0", "device/vbd/51712" };
	static const char *const names[] = { "ready",	      "shutdown", "feature-suspend",
					     "backend",	      "mac",	  "mtu",
					     "event-channel", "ring-ref", "virtual-device" };
	uint32_t count = 0;

	offer_control_ring();
	for (uint64_t deadline = clock_now() + ROUND; clock_now() < deadline; count++) {
		char value[1000] = "", name[16];

		fill_at_random(value, roll(2) ? roll(4) : sizeof(value) - 1);
		format_text(name, sizeof(name), "key-%u", roll(100));
		xenbus_write(PICK(folders), roll(2) ? name : PICK(names), value);
		xenbus_read("data", "ready", name, sizeof(name));
	}
	return count;
}
