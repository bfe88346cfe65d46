// SPDX-License-Identifier: BSD-2-Clause
/* Typing on a guest's console. Like reading it, this works with or without chaosd. */
#include <errno.h>
#include <xencall.h>
#include <xenevtchn.h>

#include "base/error.h"
#include "console/ring.h"
#include "domain/domain.h"
#include "guest/act.h"

struct typing {
	const void *bytes;
	size_t size; /* given, and then taken */
};

/* The port is chaosd's, and /dev/xen/evtchn lets only its binder send on it. Xen lets Dom0. */
static void send_on(struct chaos_host *host, evtchn_port_t port)
{
	xencall_handle *calls = xc_interface_xcall_handle(host->xen);
	struct evtchn_send *send = xencall_alloc_buffer(calls, sizeof(*send));

	if (!send)
		return;
	send->port = port;
	xencall2(calls, __HYPERVISOR_event_channel_op, EVTCHNOP_send, (uintptr_t)send);
	xencall_free_buffer(calls, send);
}

static void notify(struct chaos_host *host, const struct record_facts *guest)
{
	xc_evtchn_status_t channel = { .dom = guest->domid, .port = guest->console_port };
	xenevtchn_handle *channels;
	int port;

	if (xc_evtchn_status(host->xen, &channel))
		return;
	if (channel.status == EVTCHNSTAT_interdomain && !channel.u.interdomain.dom)
		send_on(host, channel.u.interdomain.port);
	if (channel.status != EVTCHNSTAT_unbound)
		return;
	/* Only for this moment. A chaosd that finds it bound waits for the console's lock. */
	channels = xenevtchn_open(&host->logger, 0);
	port = channels ? xenevtchn_bind_interdomain(channels, guest->domid, guest->console_port) :
			  -1;
	if (port >= 0)
		xenevtchn_notify(channels, port);
	xenevtchn_close(channels);
}

static int type(struct chaos_host *host, struct record *record, void *context,
		struct chaos_error *error)
{
	const struct record_facts *facts = &record->facts;
	struct typing *typing = context;
	struct xencons_interface *ring;
	struct record console;

	if (!facts->started_ms || !domain_is_alive(host, facts) ||
	    ring_lock(&console, host, facts->token, true))
		return error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
	ring = ring_map(host, facts);
	if (ring) {
		typing->size = ring_put_input(ring, typing->bytes, typing->size);
		ring_unmap(host, ring);
		notify(host, facts);
	}
	record_close(&console);
	return ring ? 0 : error_errno(error, "cannot reach its console");
}

ssize_t chaos_guest_type(const struct chaos_guest *guest, const void *bytes, size_t size,
			 struct chaos_error *error)
{
	struct typing typing = { bytes, size };

	return act_peek(guest, type, &typing, error) ? -1 : (ssize_t)typing.size;
}
