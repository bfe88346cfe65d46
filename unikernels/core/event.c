// SPDX-License-Identifier: BSD-2-Clause
#include "core/event.h"

#include <xen/sched.h>

#include "core/platform.h"
#include "core/power.h"

#define MAX_LISTENERS 32
#define PORTS_PER_WORD 64

struct listener {
	void (*handler)(void *context);
	void *context;
};

/* Apart from the listeners, because SCHEDOP_poll takes an array of ports. */
static evtchn_port_t ports[MAX_LISTENERS];
static struct listener listeners[MAX_LISTENERS];
static unsigned int listener_count;

evtchn_port_t event_try_offer(domid_t remote)
{
	struct evtchn_alloc_unbound op = { .dom = DOMID_SELF, .remote_dom = remote };

	return hypercall_op(__HYPERVISOR_event_channel_op, EVTCHNOP_alloc_unbound, &op) ? 0 :
											  op.port;
}

evtchn_port_t event_offer(domid_t remote)
{
	evtchn_port_t port = event_try_offer(remote);

	if (!port)
		panic("cannot make an event channel");
	return port;
}

evtchn_port_t event_bind(domid_t remote, evtchn_port_t remote_port)
{
	struct evtchn_bind_interdomain op = { .remote_dom = remote, .remote_port = remote_port };
	long error = hypercall_op(__HYPERVISOR_event_channel_op, EVTCHNOP_bind_interdomain, &op);

	return error ? 0 : op.local_port;
}

void event_listen(evtchn_port_t port, void (*handler)(void *context), void *context)
{
	if (listener_count == MAX_LISTENERS)
		panic("more than %u event channels are in use", MAX_LISTENERS);
	ports[listener_count] = port;
	listeners[listener_count++] = (struct listener){ handler, context };
}

void event_resume(void)
{
	listener_count = 0;
}

void event_ignore(evtchn_port_t port)
{
	for (unsigned int i = 0; i < listener_count; i++) {
		if (ports[i] == port) {
			ports[i] = ports[--listener_count];
			listeners[i] = listeners[listener_count];
		}
	}
}

void event_close(evtchn_port_t port)
{
	struct evtchn_close op = { .port = port };

	event_ignore(port);
	hypercall_op(__HYPERVISOR_event_channel_op, EVTCHNOP_close, &op);
}

void event_notify(evtchn_port_t port)
{
	struct evtchn_send op = { .port = port };

	hypercall_op(__HYPERVISOR_event_channel_op, EVTCHNOP_send, &op);
}

static xen_ulong_t *pending_word(evtchn_port_t port)
{
	return &shared_info->evtchn_pending[port / PORTS_PER_WORD];
}

static xen_ulong_t pending_bit(evtchn_port_t port)
{
	return 1UL << (port % PORTS_PER_WORD);
}

void event_raise(evtchn_port_t port)
{
	__atomic_fetch_or(pending_word(port), pending_bit(port), __ATOMIC_SEQ_CST);
}

static bool take_pending(evtchn_port_t port)
{
	if (!(READ_ONCE(*pending_word(port)) & pending_bit(port)))
		return false;
	__atomic_fetch_and(pending_word(port), ~pending_bit(port), __ATOMIC_SEQ_CST);
	return true;
}

/* Xen returns at once if one of the ports is pending, or if the deadline has passed. */
static void block(evtchn_port_t *awaited, unsigned int count, uint64_t deadline)
{
	struct sched_poll op = { .nr_ports = count };

	if (deadline != CLOCK_NEVER) {
		if (deadline <= clock_latest())
			return;
		op.timeout = clock_to_host(deadline);
	}
	set_xen_guest_handle(op.ports, awaited);
	hypercall_op(__HYPERVISOR_sched_op, SCHEDOP_poll, &op);
}

void event_await(evtchn_port_t port, uint64_t deadline)
{
	if (take_pending(port))
		return;
	block(&port, 1, deadline);
	take_pending(port);
}

void event_sleep(uint64_t deadline)
{
	while (clock_now() < deadline)
		block(ports, 0, deadline);
}

/* A handler may change the listeners. A port that is missed for that stays pending. */
static bool run_handlers(void)
{
	bool ran = false;

	for (unsigned int i = 0; i < listener_count; i++) {
		if (take_pending(ports[i])) {
			listeners[i].handler(listeners[i].context);
			ran = true;
		}
	}
	return ran;
}

void event_dispatch(uint64_t deadline)
{
	if (run_handlers())
		return;
	block(ports, listener_count, deadline);
	run_handlers();
}
