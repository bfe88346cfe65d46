// SPDX-License-Identifier: BSD-2-Clause
/* A handshake through XenStore that ignores how many queues were offered. */
#include "hostile.h"

#include "core/event.h"
#include "core/format.h"
#include "core/platform.h"
#include "pvh/grant.h"
#include "pvh/memory.h"
#include "store/xenbus.h"

#define QUEUES 2

static void set_of_queue(const char *vif, uint32_t queue, const char *name, uint32_t number)
{
	char key[32], value[16];

	format_text(key, sizeof(key), "queue-%u/%s", queue, name);
	format_text(value, sizeof(value), "%u", number);
	xenbus_write(vif, key, value);
}

static uint32_t new_ring(void)
{
	return grant_writable(0, memset(memory_take(PAGE_SIZE), 0, PAGE_SIZE));
}

static void connect(const char *vif)
{
	for (uint32_t queue = 0; queue < QUEUES; queue++) {
		set_of_queue(vif, queue, "tx-ring-ref", new_ring());
		set_of_queue(vif, queue, "rx-ring-ref", new_ring());
		set_of_queue(vif, queue, "event-channel", event_offer(0));
	}
	xenbus_write(vif, "multi-queue-num-queues", "2");
	xenbus_write(vif, "request-rx-copy", "1");
	xenbus_write(vif, "feature-rx-notify", "1");
	xenbus_write(vif, "state", "4");
}

/* Once, with all that two queues need, for its first vif and then its second. */
uint32_t ask_xenstore_for_queues(void)
{
	static bool has_asked;

	if (!has_asked) {
		connect("device/vif/0");
		connect("device/vif/1");
	}
	has_asked = true;
	event_sleep(clock_now() + SECOND);
	return 1;
}
