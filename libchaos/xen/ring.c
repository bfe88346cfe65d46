// SPDX-License-Identifier: BSD-2-Clause
#include "xen/ring.h"

#include <fcntl.h>
#include <xencall.h>
#include <xenctrl.h>
#include <xenevtchn.h>
#include <xenforeignmemory.h>
#include <xen/io/console.h>

#include "state/logfile.h"
#include "xen/domain.h"
#include "xen/machine.h"

/* Its holder needs only a moment, unless it has been stopped. */
#define LOCK_PATIENCE_MS 10000

#define OUT_SIZE sizeof(((struct xencons_interface *)0)->out)
#define IN_SIZE sizeof(((struct xencons_interface *)0)->in)

struct xencons_interface *ring_map(struct chaos_host *host, const struct record_facts *guest)
{
	return memory_map(host, guest->domid, guest->console_gfn, 1, true);
}

void ring_unmap(struct chaos_host *host, struct xencons_interface *ring)
{
	xenforeignmemory_unmap(host->memory, ring, 1);
}

static uint32_t load(const XENCONS_RING_IDX *index)
{
	return __atomic_load_n(index, __ATOMIC_ACQUIRE);
}

static uint32_t used(const struct xencons_interface *ring)
{
	return load(&ring->out_prod) - load(&ring->out_cons);
}

bool ring_is_empty(const struct xencons_interface *ring)
{
	return !used(ring);
}

bool ring_is_half_full(const struct xencons_interface *ring)
{
	return used(ring) >= OUT_SIZE / 2;
}

/* The guest can write both indices, so each is fetched once and then checked. */
static void move_output(struct chaos_host *host, const struct record_facts *guest,
			struct xencons_interface *ring)
{
	uint32_t consumed = load(&ring->out_cons), produced = load(&ring->out_prod);
	uint32_t count = produced - consumed;
	char copy[OUT_SIZE];

	if (count && count <= OUT_SIZE && !(guest->noted & NOTED_NO_LOG)) {
		for (uint32_t i = 0; i < count; i++)
			copy[i] = ring->out[(consumed + i) % OUT_SIZE];
		/* On a full disk the output is counted as lost, and the guest does not stall. */
		logfile_append(host, guest->name, copy, count);
	}
	__atomic_store_n(&ring->out_cons, produced, __ATOMIC_RELEASE);
}

/* Opened each time, because threads that shared a descriptor would share its lock. */
int ring_lock(struct record *record, struct chaos_host *host, const char *token, bool wait)
{
	struct flock lock = { .l_type = F_WRLCK, .l_len = RECORD_LEASE_BYTES };
	struct patience patience = { .limit_ms = LOCK_PATIENCE_MS };
	int failed;

	if (record_open(record, host->run, FOLDER_DOMAINS, token, RECORD_PEEK))
		return -1;
	do
		failed = fcntl(record->fd, F_OFD_SETLK, &lock);
	while (failed && errno == EAGAIN && wait && !patience_nap(&patience));
	if (failed || record_load(record)) {
		record_close(record);
		return -1;
	}
	logfile_begin(host, record);
	return 0;
}

void ring_begin_log(struct chaos_host *host, const struct record_facts *guest)
{
	struct record record;

	if ((guest->noted & NOTED_NEW_LOG) && !ring_lock(&record, host, guest->token, true))
		record_close(&record);
}

bool ring_drain(struct chaos_host *host, const struct record_facts *guest,
		struct xencons_interface *ring, bool wait)
{
	struct record record;

	if (!used(ring) && !(guest->noted & NOTED_NEW_LOG))
		return true;
	if (ring_lock(&record, host, guest->token, wait))
		return errno == ENOENT;
	/* The record has the name that the guest has now. */
	move_output(host, &record.facts, ring);
	record_close(&record);
	return true;
}

size_t ring_put_input(struct xencons_interface *ring, const char *bytes, size_t size)
{
	uint32_t produced = load(&ring->in_prod), waiting = produced - load(&ring->in_cons);
	size_t count = 0;

	for (; count < size && waiting + count < IN_SIZE; count++)
		ring->in[(produced + count) % IN_SIZE] = bytes[count];
	__atomic_store_n(&ring->in_prod, produced + count, __ATOMIC_RELEASE);
	return count;
}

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

bool ring_is_bound(struct chaos_host *host, const struct record_facts *guest)
{
	xc_evtchn_status_t channel = { .dom = guest->domid, .port = guest->console_port };

	return !xc_evtchn_status(host->xen, &channel) && channel.status == EVTCHNSTAT_interdomain;
}

void ring_notify(struct chaos_host *host, const struct record_facts *guest)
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
	/* Only for this moment. A chaosd that finds it bound tries again under the lock. */
	channels = xenevtchn_open(&xen_logger, 0);
	port = channels ? xenevtchn_bind_interdomain(channels, guest->domid, guest->console_port) :
			  -1;
	if (port >= 0)
		xenevtchn_notify(channels, port);
	xenevtchn_close(channels);
}

static enum ring_poll drain_and_notify(struct chaos_host *host, const struct record_facts *guest,
				       struct xencons_interface *ring)
{
	bool is_busy = ring_is_half_full(ring);
	struct record record;

	if (ring_lock(&record, host, guest->token, false))
		return RING_LOCKED;
	move_output(host, &record.facts, ring);
	if (is_busy)
		ring_notify(host, guest);
	record_close(&record);
	return is_busy ? RING_BUSY : RING_QUIET;
}

enum ring_poll ring_poll(struct chaos_host *host, const struct record_facts *guest)
{
	struct xencons_interface *ring = guest->started_ms ? ring_map(host, guest) : NULL;
	enum ring_poll found;

	if (!ring)
		return RING_QUIET;
	found = used(ring) ? drain_and_notify(host, guest, ring) : RING_QUIET;
	ring_unmap(host, ring);
	return found;
}

void ring_collect(struct chaos_host *host, const struct record_facts *guest)
{
	struct xencons_interface *ring = guest->started_ms ? ring_map(host, guest) : NULL;

	if (ring) {
		ring_drain(host, guest, ring, true);
		ring_unmap(host, ring);
	}
}
