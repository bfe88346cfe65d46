// SPDX-License-Identifier: BSD-2-Clause
/* Misuse of the handshake: states out of order, and rings that are none. */
#include "hostile.h"

#include <xen/io/xenbus.h>

#include "pvh/grant.h"
#include "pvh/memory.h"

/* 1 to 8, and 9 as one that does not exist. vanish() has the state 0. */
#define STATES 9
#define BAD_RINGS 6

static uint32_t switch_all(uint32_t state)
{
	uint32_t connected = 0;

	for_each_end(end) {
		if (end->entry.type == NOXS_DEVICE_SYSCTL)
			continue;
		end_switch(end, state);
		connected += end_back_state(end) == XenbusStateConnected;
	}
	return connected;
}

/*
 * Go from one state to each of the others and back. After STATES rounds that has been every
 * pair, and from then on a random state comes between. Counts the connections seen.
 */
uint32_t walk_states(void)
{
	static uint32_t round;
	uint32_t first = 1 + round % STATES, connected = 0;

	for_each_end(end)
		connected += end_reset(end) && roll(2) && end_connect(end);
	for (uint32_t second = round < STATES ? first + 1 : 1; second <= STATES; second++) {
		connected += switch_all(first) + switch_all(second);
		if (round >= STATES)
			connected += switch_all(1 + roll(STATES));
	}
	round++;
	return connected + switch_all(first);
}

/* A back end removes itself at the state 0. Each device gets there from another state. */
uint32_t vanish(void)
{
	static bool counted[ENDS_MAX];
	uint32_t count = 0;

	for_each_end(end) {
		if (end_reset(end)) {
			end_connect(end);
			end_switch(end, 1 + (end - ends) % STATES);
		}
		end_switch(end, XenbusStateUnknown);
		count += !end_is_listed(end) && !counted[end - ends];
		counted[end - ends] = !end_is_listed(end);
	}
	return count;
}

static uint32_t bad_number(const struct end *end)
{
	static grant_ref_t read_only, to_victim, beyond_memory;

	if (!read_only) {
		read_only = grant_read_only(0, memory_take(PAGE_SIZE));
		to_victim = grant_writable(victim, memory_take(PAGE_SIZE));
		beyond_memory = grant_writable(0, (void *)(1UL << 40));
	}
	const uint32_t numbers[] = {
		0,
		1,
		31,
		511,
		512,
		65536,
		INT32_MAX,
		UINT32_MAX,
		read_only,
		to_victim,
		beyond_memory,
		end->entry.grant,
		end->port,
		end->ring_refs[0],
		end->ring_ports[0],
	};

	return PICK(numbers);
}

/* Counts the handshakes that a back end refused. */
uint32_t offer_bad_rings(void)
{
	static const char *const vif_keys[] = {
		"tx-ring-ref",	 "rx-ring-ref",	       "ctrl-ring-ref",
		"event-channel", "event-channel-ctrl", "multi-queue-num-queues",
	};
	static const char *const vbd_keys[] = {
		"ring-ref",
		"event-channel",
		"ring-page-order",
		"multi-queue-num-queues",
	};
	uint32_t refused = 0;

	for_each_end(end) {
		bool is_vif = end->entry.type == NOXS_DEVICE_VIF;

		for (int i = 0; i < BAD_RINGS && end_reset(end); i++) {
			end_set(end, is_vif ? PICK(vif_keys) : PICK(vbd_keys), bad_number(end));
			refused += !end_connect(end);
		}
	}
	return refused;
}

/* Ask once for two queues, with the keys of one. Only a vif that is held to one can use those. */
uint32_t ask_for_queues(void)
{
	static uint32_t asked;

	for_each_end(end) {
		if (asked || end->entry.type != NOXS_DEVICE_VIF || !end_reset(end))
			continue;
		end_set(end, "multi-queue-num-queues", 2);
		asked += end_connect(end);
	}
	return asked;
}
