// SPDX-License-Identifier: BSD-2-Clause
/* Misuse of the control pages themselves. */
#include "hostile.h"

#include <xen/io/xenbus.h>

#include "core/console.h"
#include "core/event.h"

#define SCRIBBLES 12
#define RACE (2 * MILLISECOND)
#define MARK 0x5a

static const char *const keys[] = {
	"ready",
	"shutdown",
	"online",
	"mode",
	"physical-device",
	"sectors",
	"hotplug-status",
	"mac",
	"rate",
	"bridge",
	"protocol",
	"device-type",
	"ring-page-order",
	"ring-ref0",
	"multi-queue-num-queues",
	"queue-0/ring-ref",
	"request-multicast-control",
	"xdp-headroom",
	"front/device-type",
	"b/1/3/51712/mode",
	"/",
	"@",
};
static const char *const values[] = {
	"",	      "0",	    "1",
	"w",	      "7:0",	    "7:1",
	"7:2",	      "fe:0",	    "-1",
	"4294967295", "connected",  "99999999999999999999999999999999",
	"%s%n%p",     "x86_32-abi", "\"'$(reboot)\\",
	"0,0",
};

/* Nonsense that is well formed, over a good handshake. No state is 0, which would end the game. */
static void write_keys(struct end *end)
{
	if (end->keys.length > END_TEXT / 2 && !end_reset(end))
		end->keys.length = 0;
	for (uint32_t count = roll(6); count; count--)
		noxs_keys_set(&end->keys, PICK(keys), PICK(values));
	noxs_back_write(end->page, &end->keys);
	end_switch(end, 1 + roll(8));
}

static void write_bytes(struct end *end)
{
	static const uint32_t lengths[] = { 1, NOXS_FRONT_TEXT, NOXS_FRONT_TEXT + 1, UINT32_MAX };
	volatile struct noxs_control_page *page = end->page;

	switch (roll(5)) {
	case 0:
		fill_at_random(end->page, PAGE_SIZE);
		break;
	case 1:
		fill_at_random((char *)end->page + roll(PAGE_SIZE), 1);
		break;
	case 2:
		page->front.length = PICK(lengths);
		page->back.length = PICK(lengths);
		break;
	case 3:
		memset(end->page->front_text, 'a', NOXS_FRONT_TEXT);
		page->front.length = NOXS_FRONT_TEXT;
		break;
	default:
		page->front.sequence = roll(2);
	}
}

/* Dom0 gets the CPU at any point of this. The same bytes are valid at one moment, and not the next.
 */
static void race(struct end *end)
{
	for (uint64_t deadline = clock_now() + RACE; clock_now() < deadline;) {
		noxs_front_write(end->page, &end->keys);
		event_notify(end->port);
		write_bytes(end);
	}
}

uint32_t scribble(void)
{
	uint32_t count = 0;

	for (int i = 0; i < SCRIBBLES; i++) {
		for_each_end(end) {
			write_keys(end);
			race(end);
			count += end_is_listed(end);
		}
	}
	return count;
}

static bool is_marked(const struct end *end)
{
	for (size_t i = 0; i < PAGE_SIZE; i++)
		if (((const volatile uint8_t *)end->page)[i] != MARK)
			return false;
	return true;
}

/* Connect each device that comes, and never let go. Counts those that have gone since. */
uint32_t cling(void)
{
	static bool marked[ENDS_MAX];
	static unsigned int seen;
	uint32_t count = 0;

	ends_find();
	for (; seen < end_count; seen++)
		if (end_reset(&ends[seen]) && end_connect(&ends[seen]))
			console_line("connected %u", seen);
	for_each_end(end) {
		/* A back end's last word comes after it has left the device page. */
		if (!end_is_listed(end) && end_back_state(end) == XenbusStateClosed) {
			memset(end->page, MARK, PAGE_SIZE);
			marked[end - ends] = true;
			count++;
		}
		if (marked[end - ends] && !is_marked(end))
			console_line("BREACH: Dom0 has reused a page that is still mapped");
	}
	event_sleep(clock_now() + 100 * MILLISECOND);
	return count;
}
