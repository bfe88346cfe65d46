// SPDX-License-Identifier: BSD-2-Clause
/* Asking Dom0 for conduits, each through one slot of the conduit device. */
#include "conduit/rings.h"

#include "core/event.h"
#include "core/format.h"
#include "core/span.h"
#include "core/suspend.h"
#include "store/store.h"

#define VALUE_SIZE 64
#define NO_SLOT NOXS_CONDUIT_SLOTS

enum field {
	SERIAL,
	STATE,
	GRANT,
	PEER,
	PORT,
	FIELDS
};

static struct conduit *slots[NOXS_CONDUIT_SLOTS];
/* A slow caller may yet bind to one, so its number is not reused until Dom0 has seen the close. */
static evtchn_port_t old_ports[NOXS_CONDUIT_SLOTS];
static char front_text[NOXS_CONDUIT_SLOTS * VALUE_SIZE] __noinit;
static struct device device;
static bool is_present;

/* No verb empties the slot. */
static void ask(const struct conduit *conduit, const char *verb, const char *argument)
{
	char key[4], value[VALUE_SIZE] = "";

	format_text(key, sizeof(key), "%u", conduit->slot);
	if (verb)
		format_text(value, sizeof(value), "%u,%s,%s", conduit->serial, verb, argument);
	if (is_present)
		device_write(&device, &(struct key_value){ key, value }, 1);
}

static void ask_for_peer(struct conduit *conduit)
{
	ask(conduit, conduit->stream.side ? NOXS_CONDUIT_ACCEPT : NOXS_CONDUIT_CONNECT,
	    conduit->name);
	conduit->state = is_present ? NOXS_CONDUIT_WAITING : NOXS_CONDUIT_DENIED;
}

static bool read_answer(const struct conduit *conduit, uint32_t fields[FIELDS])
{
	char key[4], value[VALUE_SIZE];
	struct span rest;

	format_text(key, sizeof(key), "%u", conduit->slot);
	if (!device_read(&device, key, value, sizeof(value)))
		return false;
	rest = span_of(value);
	for (int i = 0; i < FIELDS; i++)
		if ((i && !span_take(&rest, ",")) ||
		    !span_take_number(&rest, UINT32_MAX, &fields[i]))
			return false;
	return fields[SERIAL] == conduit->serial;
}

static void on_event(void *context)
{
	struct conduit *conduit = context;

	if (conduit->changed)
		conduit->changed(conduit);
}

/* Returns its state. A peer that has gone may have left bytes to read. */
static enum noxs_conduit_state join(struct conduit *conduit, const uint32_t fields[FIELDS])
{
	char port[12];

	if (old_ports[conduit->slot])
		event_close(old_ports[conduit->slot]);
	old_ports[conduit->slot] = 0;
	conduit->first_grant = fields[GRANT];
	if (!rings_map(conduit, device.backend))
		return NOXS_CONDUIT_BUSY;
	if (fields[STATE] == NOXS_CONDUIT_ENDED)
		return NOXS_CONDUIT_ENDED;
	conduit->port = conduit->stream.side ? event_try_offer(fields[PEER]) :
					       event_bind(fields[PEER], fields[PORT]);
	if (!conduit->port)
		return NOXS_CONDUIT_ENDED;
	event_listen(conduit->port, on_event, conduit);
	if (conduit->stream.side) {
		format_text(port, sizeof(port), "%u", conduit->port);
		ask(conduit, NOXS_CONDUIT_PORT, port);
	}
	return NOXS_CONDUIT_OPEN;
}

static enum noxs_conduit_state next_state(struct conduit *conduit)
{
	uint32_t fields[FIELDS];

	if (conduit->state > NOXS_CONDUIT_OPEN || !read_answer(conduit, fields))
		return conduit->state;
	if (conduit->state == NOXS_CONDUIT_WAITING &&
	    (fields[STATE] == NOXS_CONDUIT_OPEN || fields[STATE] == NOXS_CONDUIT_ENDED))
		return join(conduit, fields);
	return fields[STATE];
}

static void on_answers(struct device *unused)
{
	(void)unused;
	for (size_t i = 0; i < ARRAY_SIZE(slots); i++) {
		struct conduit *conduit = slots[i];
		enum noxs_conduit_state state = conduit ? next_state(conduit) : 0;

		if (!conduit || (state == conduit->state && !conduit->is_unreported))
			continue;
		conduit->state = state;
		conduit->is_unreported = false;
		on_event(conduit);
	}
}

/* A new domain may lack the device, and the guest must still hear what became of its conduits. */
static void on_store_change(void)
{
	if (!is_present)
		on_answers(&device);
}

static void open_device(void)
{
	device = (struct device){ .type = NOXS_DEVICE_CONDUIT,
				  .changed = on_answers,
				  .front_text = front_text,
				  .front_size = sizeof(front_text) };
	is_present = store_is_noxs() && device_open(&device);
}

static void set_ended(struct conduit *conduit)
{
	conduit->state = NOXS_CONDUIT_ENDED;
	conduit->is_unreported = true;
}

static void on_suspend(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(slots); i++)
		if (slots[i])
			rings_unmap(slots[i]);
}

static void on_cancel(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(slots); i++)
		if (slots[i] && slots[i]->first_grant && !rings_map(slots[i], device.backend))
			set_ended(slots[i]);
}

/* A call that has yet to be answered is the parent's. */
static void on_fork(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(slots); i++)
		if (slots[i] && slots[i]->state == NOXS_CONDUIT_WAITING && !slots[i]->stream.side)
			set_ended(slots[i]);
}

static void on_resume(void)
{
	memset(old_ports, 0, sizeof(old_ports));
	open_device();
	for (size_t i = 0; i < ARRAY_SIZE(slots); i++) {
		struct conduit *conduit = slots[i];

		if (!conduit)
			continue;
		conduit->port = 0;
		conduit->first_grant = 0;
		if (conduit->state == NOXS_CONDUIT_WAITING) {
			ask_for_peer(conduit);
			conduit->is_unreported = !is_present;
		} else if (conduit->state == NOXS_CONDUIT_OPEN) {
			set_ended(conduit);
		}
	}
}

static void begin(struct conduit *conduit, const char *name, bool is_server)
{
	static struct hook suspended = { .run = on_suspend }, cancelled = { .run = on_cancel },
			   forked = { .run = on_fork }, changed = { .run = on_store_change },
			   resumed = { .run = on_resume };
	static uint32_t serial;
	unsigned int slot = 0;

	if (!device.type) {
		open_device();
		suspend_on_stop(&suspended, &cancelled);
		store_on_change(&changed);
		suspend_on_fork(&forked);
		suspend_on_resume(&resumed);
	}
	*conduit = (struct conduit){ .changed = conduit->changed,
				     .state = NOXS_CONDUIT_DENIED,
				     .slot = NO_SLOT,
				     .stream.side = is_server };
	if (strlen(name) >= sizeof(conduit->name))
		return;
	while (slot < NO_SLOT && slots[slot])
		slot++;
	if (slot == NO_SLOT) {
		conduit->state = NOXS_CONDUIT_BUSY;
		return;
	}
	memcpy(conduit->name, name, strlen(name) + 1);
	serial = serial % UINT32_MAX + 1;
	conduit->serial = serial;
	conduit->slot = slot;
	slots[slot] = conduit;
	ask_for_peer(conduit);
}

void conduit_connect(struct conduit *conduit, const char *name)
{
	begin(conduit, name, false);
}

void conduit_accept(struct conduit *conduit, const char *name)
{
	begin(conduit, name, true);
}

void conduit_close(struct conduit *conduit)
{
	if (conduit->slot == NO_SLOT)
		return;
	if (conduit->port) {
		event_ignore(conduit->port);
		old_ports[conduit->slot] = conduit->port;
	}
	if (conduit->stream.shared)
		WRITE_ONCE(conduit->stream.shared->live[conduit->stream.side], 0);
	rings_unmap(conduit);
	ask(conduit, NULL, NULL);
	slots[conduit->slot] = NULL;
	*conduit = (struct conduit){ .changed = conduit->changed,
				     .state = NOXS_CONDUIT_ENDED,
				     .slot = NO_SLOT };
}
