// SPDX-License-Identifier: BSD-2-Clause
/* Just enough of a front end, for vifs and disks alike, to get a back end connected. */
#include "hostile.h"

#include <xen/io/xenbus.h>

#include "core/event.h"
#include "core/format.h"
#include "core/platform.h"
#include "core/power.h"
#include "pvh/grant.h"
#include "pvh/memory.h"

/* Dom0 slows down a guest that makes more than 50 changes a second. */
#define PACE (22 * MILLISECOND)
#define PATIENCE (2 * SECOND)
#define FIRST_PORTS 16

struct end ends[ENDS_MAX];
unsigned int end_count;
const struct noxs_device_page *device_page;

void *map_grant(domid_t owner, grant_ref_t ref)
{
	static void *place;
	struct gnttab_map_grant_ref op = { .flags = GNTMAP_host_map, .ref = ref, .dom = owner };

	if (!place)
		place = platform_spare_page();
	op.host_addr = (uintptr_t)place;
	if (hypercall(__HYPERVISOR_grant_table_op, GNTTABOP_map_grant_ref, (uintptr_t)&op, 1, 0) ||
	    op.status)
		return NULL;
	place = NULL;
	return (void *)op.host_addr;
}

/* The runtime has already bound the sysctl device's channel. */
static evtchn_port_t bind(const struct noxs_device *entry)
{
	struct evtchn_status status = { .dom = DOMID_SELF };

	for (; entry->type == NOXS_DEVICE_SYSCTL && status.port < FIRST_PORTS; status.port++)
		if (!hypercall_op(__HYPERVISOR_event_channel_op, EVTCHNOP_status, &status) &&
		    status.status == EVTCHNSTAT_interdomain &&
		    status.u.interdomain.port == entry->port)
			return status.port;
	return event_bind(entry->backend, entry->port);
}

static void open_end(struct noxs_device entry)
{
	struct end *end = &ends[end_count];

	for_each_end(known)
		if (known->entry.grant == entry.grant)
			return;
	if (end_count == ENDS_MAX)
		panic("hostile: too many devices");
	end->entry = entry;
	end->page = map_grant(entry.backend, entry.grant);
	if (!end->page)
		return;
	end->port = bind(&entry);
	end->keys = (struct noxs_keys){ .text = end->text, .capacity = END_TEXT };
	for (int i = 0; i < END_RINGS; i++) {
		end->rings[i] = memory_take(PAGE_SIZE);
		end->ring_refs[i] = grant_writable(0, end->rings[i]);
		end->ring_ports[i] = event_offer(0);
	}
	end_count++;
}

void ends_find(void)
{
	if (!device_page)
		device_page = platform_map_device_page();
	for (uint32_t i = 0; device_page && i < READ_ONCE(device_page->count); i++)
		open_end(device_page->devices[i]);
}

bool end_is_listed(const struct end *end)
{
	for (uint32_t i = 0; i < READ_ONCE(device_page->count); i++)
		if (READ_ONCE(device_page->devices[i].grant) == end->entry.grant)
			return true;
	return false;
}

void end_set(struct end *end, const char *key, uint32_t number)
{
	char text[sizeof("4294967295")];

	format_text(text, sizeof(text), "%u", number);
	noxs_keys_set(&end->keys, key, text);
}

void end_publish(struct end *end)
{
	/* So that Dom0 sees a change. */
	end_set(end, "serial", end->keys.sequence);
	noxs_front_write(end->page, &end->keys);
	event_notify(end->port);
	event_sleep(clock_now() + PACE);
}

void end_switch(struct end *end, uint32_t state)
{
	end_set(end, "state", state);
	end_publish(end);
}

uint32_t end_back_state(const struct end *end)
{
	char text[NOXS_BACK_TEXT];
	struct noxs_keys back = { .text = text, .capacity = sizeof(text) };
	const char *state;

	noxs_back_read(end->page, &back);
	state = noxs_keys_get(&back, "state");
	return state ? *state - '0' : XenbusStateUnknown;
}

/* `states` has a bit for each that ends the wait. */
static uint32_t switch_and_await(struct end *end, uint32_t state, uint32_t states)
{
	uint64_t deadline = clock_now() + PATIENCE;

	end_switch(end, state);
	while (!(1U << end_back_state(end) & states) && clock_now() < deadline)
		event_await(end->port, deadline);
	return end_back_state(end);
}

static void offer_rings(struct end *end)
{
	for (int i = 0; i < END_RINGS; i++) {
		/* Every ring starts with req_prod, req_event, rsp_prod and rsp_event. */
		uint32_t *indices = memset(end->rings[i], 0, PAGE_SIZE);

		indices[1] = indices[3] = 1;
	}
	end->keys.length = 0;
	end_set(end, "event-channel", end->ring_ports[0]);
	if (end->entry.type == NOXS_DEVICE_VBD) {
		end_set(end, "ring-ref", end->ring_refs[0]);
		noxs_keys_set(&end->keys, "protocol", "x86_64-abi");
		end_set(end, "feature-persistent", roll(2));
		return;
	}
	end_set(end, "tx-ring-ref", end->ring_refs[0]);
	end_set(end, "rx-ring-ref", end->ring_refs[1]);
	end_set(end, "ctrl-ring-ref", end->ring_refs[2]);
	end_set(end, "event-channel-ctrl", end->ring_ports[2]);
	end_set(end, "request-rx-copy", 1);
	end_set(end, "feature-rx-notify", roll(2));
	end_set(end, "feature-sg", 1);
}

bool end_reset(struct end *end)
{
	if (end->entry.type == NOXS_DEVICE_SYSCTL || !end_is_listed(end))
		return false;
	switch_and_await(end, XenbusStateClosed, 1 << XenbusStateClosed);
	offer_rings(end);
	return switch_and_await(end, XenbusStateInitialising, 1 << XenbusStateInitWait) ==
	       XenbusStateInitWait;
}

bool end_connect(struct end *end)
{
	return switch_and_await(end, XenbusStateConnected, ~(1U << XenbusStateInitWait)) ==
	       XenbusStateConnected;
}
