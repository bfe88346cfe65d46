// SPDX-License-Identifier: BSD-2-Clause
/*
 * Buffers stay granted while a back end is there, and frames are copied in and out
 * of them. A received frame spreads over several slots only if the owner has room for that.
 */
#include "net/netfront.h"

#include <xen/io/xenbus.h>

#include "core/event.h"
#include "core/format.h"
#include "core/power.h"
#include "core/span.h"
#include "pvh/grant.h"
#include "pvh/memory.h"

#define MIN_MTU 68
#define ETHERNET_HEADER_SIZE 14
#define TX_PATIENCE (100 * MILLISECOND)
#define NUMBER_SIZE sizeof("4294967295")

_Static_assert(NETFRONT_TX_BUFFERS == 64, "tx.busy is one word");

static _Noreturn void reject(const struct netfront *vif, const char *what)
{
	panic("vif %u: the back end %s", vif->device.id, what);
}

/* A response lands in its request's slot, so a slot's index names its buffer. */
static void post_rx_buffers(struct netfront *vif)
{
	netif_rx_front_ring_t *ring = &vif->rx.ring;

	for (; ring->req_prod_pvt - ring->rsp_cons < NETFRONT_RX_BUFFERS; ring->req_prod_pvt++) {
		struct netif_rx_request *request = RING_GET_REQUEST(ring, ring->req_prod_pvt);
		uint16_t id = ring->req_prod_pvt % NETFRONT_RX_BUFFERS;

		*request = (struct netif_rx_request){ .id = id, .gref = vif->rx.grants[id] };
	}
}

/* The slot's part of a frame, or NULL. */
static const char *part_in(const struct netfront *vif, uint16_t id,
			   const struct netif_rx_response *response)
{
	if (response->id != id || response->status < 0 ||
	    (size_t)response->offset + response->status > PAGE_SIZE)
		return NULL;
	return vif->rx.buffers + id * PAGE_SIZE + response->offset;
}

static void join(struct netfront *vif, const char *part, size_t size)
{
	if (!part || vif->rx.joined >= vif->large_size || size > vif->large_size - vif->rx.joined) {
		vif->rx.joined = SIZE_MAX;
		return;
	}
	memcpy(vif->large_frame + vif->rx.joined, part, size);
	vif->rx.joined += size;
}

static void deliver(struct netfront *vif, const char *frame, size_t size)
{
	if (frame && size >= ETHERNET_HEADER_SIZE && size != SIZE_MAX)
		vif->received(vif, frame, size, vif->rx.is_trusted);
}

static void receive_slot(struct netfront *vif, RING_IDX index)
{
	bool is_first = !vif->rx.in_long_frame && !vif->rx.extra_follows;
	struct netif_rx_response response;
	struct netif_extra_info extra;
	const char *part;

	RING_COPY_RESPONSE(&vif->rx.ring, index, &response);
	part = part_in(vif, index % NETFRONT_RX_BUFFERS, &response);
	if (is_first) {
		vif->rx.is_trusted = response.flags & (NETRXF_csum_blank | NETRXF_data_validated);
		vif->rx.joined = 0;
		if (!(response.flags & (NETRXF_more_data | NETRXF_extra_info))) {
			deliver(vif, part, response.status);
			return;
		}
	}
	if (vif->rx.extra_follows) {
		/* It only says how the frame would have been cut. */
		memcpy(&extra, &response, sizeof(extra));
		vif->rx.extra_follows = extra.flags & XEN_NETIF_EXTRA_FLAG_MORE;
	} else {
		vif->rx.in_long_frame = response.flags & NETRXF_more_data;
		vif->rx.extra_follows = response.flags & NETRXF_extra_info;
		join(vif, part, response.status);
	}
	if (!vif->rx.in_long_frame && !vif->rx.extra_follows)
		deliver(vif, vif->large_frame, vif->rx.joined);
}

static void push_tx_slots(struct netfront *vif)
{
	bool notify;

	RING_PUSH_REQUESTS_AND_CHECK_NOTIFY(&vif->tx.ring, notify);
	if (notify)
		event_notify(vif->port);
}

/* One batch for each event, so that a flood starves neither timers nor other devices. */
static void on_event(void *context)
{
	struct netfront *vif = context;
	netif_rx_front_ring_t *ring = &vif->rx.ring;
	RING_IDX produced = READ_ONCE(ring->sring->rsp_prod);
	bool notify, more;

	if (vif->state != NETFRONT_CONNECTED)
		return;
	if (produced - ring->rsp_cons > ring->req_prod_pvt - ring->rsp_cons)
		reject(vif, "filled more buffers than it has");
	xen_rmb();
	/* The answers to one batch wake the back end once. */
	vif->tx.deferring = true;
	for (; ring->rsp_cons != produced; ring->rsp_cons++)
		receive_slot(vif, ring->rsp_cons);
	if (vif->drained)
		vif->drained(vif);
	vif->tx.deferring = false;
	push_tx_slots(vif);

	post_rx_buffers(vif);
	RING_PUSH_REQUESTS_AND_CHECK_NOTIFY(ring, notify);
	if (notify)
		event_notify(vif->port);
	RING_FINAL_CHECK_FOR_RESPONSES(ring, more);
	if (more)
		event_raise(vif->port);
}

static void reclaim_tx_buffers(struct netfront *vif)
{
	netif_tx_front_ring_t *ring = &vif->tx.ring;
	RING_IDX produced = READ_ONCE(ring->sring->rsp_prod);

	if (produced - ring->rsp_cons > ring->req_prod_pvt - ring->rsp_cons)
		reject(vif, "returned more buffers than it has");
	xen_rmb();
	for (; ring->rsp_cons != produced; ring->rsp_cons++) {
		const struct netif_tx_response *response = RING_GET_RESPONSE(ring, ring->rsp_cons);
		uint16_t id = READ_ONCE(response->id);

		if (READ_ONCE(response->status) == NETIF_RSP_NULL)
			continue;
		if (id >= NETFRONT_TX_BUFFERS || !(vif->tx.busy >> id & 1))
			reject(vif, "returned a buffer that it does not have");
		vif->tx.busy &= ~(1UL << id);
	}
}

static uint64_t idle_buffers(const struct netfront *vif)
{
	return ~(vif->tx.busy | vif->tx.held);
}

static bool has_tx_buffer(struct netfront *vif)
{
	reclaim_tx_buffers(vif);
	return idle_buffers(vif);
}

static bool await_tx_buffer(struct netfront *vif)
{
	uint64_t deadline;

	if (vif->state != NETFRONT_CONNECTED)
		return false;
	if (has_tx_buffer(vif)) {
		vif->tx.stalled = false;
		return true;
	}
	push_tx_slots(vif);
	for (deadline = clock_now() + TX_PATIENCE; !vif->tx.stalled;) {
		vif->tx.ring.sring->rsp_event = vif->tx.ring.rsp_cons + 1;
		xen_mb();
		if (READ_ONCE(vif->tx.ring.sring->rsp_prod) == vif->tx.ring.rsp_cons)
			event_await(vif->port, deadline);
		if (has_tx_buffer(vif))
			break;
		vif->tx.stalled = clock_now() >= deadline;
	}
	/* An event may have been for received frames as well. */
	event_raise(vif->port);
	return !vif->tx.stalled;
}

static void *first_idle_buffer(struct netfront *vif)
{
	return vif->tx.buffers + __builtin_ctzl(idle_buffers(vif)) * NETFRONT_TX_SIZE;
}

void *netfront_tx_buffer(struct netfront *vif)
{
	if (vif->state != NETFRONT_CONNECTED || !has_tx_buffer(vif))
		return NULL;
	return first_idle_buffer(vif);
}

void *netfront_await_tx_buffer(struct netfront *vif)
{
	return await_tx_buffer(vif) ? first_idle_buffer(vif) : NULL;
}

static void *next_tx_slot(struct netfront *vif)
{
	RING_IDX index = vif->tx.ring.req_prod_pvt++;

	return RING_GET_REQUEST(&vif->tx.ring, index);
}

static void queue_buffer(struct netfront *vif, const void *buffer, size_t size, uint16_t flags)
{
	size_t offset = (const char *)buffer - vif->tx.buffers;
	uint16_t id = offset / NETFRONT_TX_SIZE;

	vif->tx.busy |= 1UL << id;
	*(struct netif_tx_request *)next_tx_slot(vif) = (struct netif_tx_request){
		.gref = vif->tx.grants[offset / PAGE_SIZE],
		.offset = offset % PAGE_SIZE,
		.flags = flags,
		.id = id,
		.size = size,
	};
}

static void end_tx_frame(struct netfront *vif)
{
	if (!vif->tx.deferring)
		push_tx_slots(vif);
}

void netfront_send(struct netfront *vif, const void *buffer, size_t size)
{
	queue_buffer(vif, buffer, size, 0);
	end_tx_frame(vif);
}

static bool hold_buffer(struct netfront *vif, struct netfront_draft *draft)
{
	if (!await_tx_buffer(vif))
		return false;
	draft->buffers[draft->count++] = first_idle_buffer(vif);
	vif->tx.held |= 1UL << __builtin_ctzl(idle_buffers(vif));
	return true;
}

void netfront_write(struct netfront *vif, struct netfront_draft *draft, size_t at,
		    const void *bytes, size_t size)
{
	for (size_t part; size && !draft->is_lost; at += part, size -= part) {
		part = NETFRONT_TX_SIZE - at % NETFRONT_TX_SIZE;
		part = size < part ? size : part;
		draft->is_lost = at / NETFRONT_TX_SIZE == draft->count && !hold_buffer(vif, draft);
		if (!draft->is_lost)
			memcpy(draft->buffers[at / NETFRONT_TX_SIZE] + at % NETFRONT_TX_SIZE, bytes,
			       part);
		bytes = (const char *)bytes + part;
	}
}

void netfront_send_tcp(struct netfront *vif, struct netfront_draft *draft, size_t size,
		       size_t segment_size)
{
	uint16_t first_flags =
		NETTXF_csum_blank | NETTXF_data_validated | (segment_size ? NETTXF_extra_info : 0);

	for (size_t at = 0; at < size && !draft->is_lost; at += NETFRONT_TX_SIZE) {
		bool more = size - at > NETFRONT_TX_SIZE;
		size_t part = more ? NETFRONT_TX_SIZE : size - at;

		/* The first slot gives the size of the whole frame. */
		queue_buffer(vif, draft->buffers[at / NETFRONT_TX_SIZE], at ? part : size,
			     (at ? 0 : first_flags) | (more ? NETTXF_more_data : 0));
		if (!at && segment_size)
			*(struct netif_extra_info *)next_tx_slot(vif) = (struct netif_extra_info){
				.type = XEN_NETIF_EXTRA_TYPE_GSO,
				.u.gso = { .size = segment_size, .type = XEN_NETIF_GSO_TYPE_TCPV4 },
			};
	}
	vif->tx.held = draft->count = draft->is_lost = 0;
	end_tx_frame(vif);
}

static void make_rx_ring(struct netfront *vif)
{
	netif_rx_sring_t *shared = vif->rx.ring.sring ?: memory_take(PAGE_SIZE);
	domid_t backend = vif->device.backend;

	SHARED_RING_INIT(shared);
	FRONT_RING_INIT(&vif->rx.ring, shared, PAGE_SIZE);
	vif->rx.ring_grant = grant_writable(backend, shared);
	vif->rx.in_long_frame = vif->rx.extra_follows = false;
	if (!vif->rx.buffers)
		vif->rx.buffers = memory_take(NETFRONT_RX_BUFFERS * PAGE_SIZE);
	for (size_t i = 0; i < ARRAY_SIZE(vif->rx.grants); i++)
		vif->rx.grants[i] = grant_writable(backend, vif->rx.buffers + i * PAGE_SIZE);
	post_rx_buffers(vif);
	RING_PUSH_REQUESTS(&vif->rx.ring);
}

static void make_tx_ring(struct netfront *vif)
{
	netif_tx_sring_t *shared = vif->tx.ring.sring ?: memory_take(PAGE_SIZE);
	domid_t backend = vif->device.backend;

	SHARED_RING_INIT(shared);
	/* The next send reclaims buffers, so a finished one is not worth waking up for. */
	shared->rsp_event = 0;
	FRONT_RING_INIT(&vif->tx.ring, shared, PAGE_SIZE);
	vif->tx.ring_grant = grant_writable(backend, shared);
	vif->tx.busy = 0;
	if (!vif->tx.buffers)
		vif->tx.buffers = memory_take(NETFRONT_TX_BUFFERS * NETFRONT_TX_SIZE);
	for (size_t i = 0; i < ARRAY_SIZE(vif->tx.grants); i++)
		vif->tx.grants[i] = grant_read_only(backend, vif->tx.buffers + i * PAGE_SIZE);
}

/* A ring that the back end still has mapped is left to it. */
static void revoke_rings(struct netfront *vif)
{
	if (!grant_revoke(vif->rx.ring_grant))
		vif->rx.ring.sring = NULL;
	if (!grant_revoke(vif->tx.ring_grant))
		vif->tx.ring.sring = NULL;
	for (size_t i = 0; i < ARRAY_SIZE(vif->rx.grants); i++)
		grant_revoke(vif->rx.grants[i]);
	for (size_t i = 0; i < ARRAY_SIZE(vif->tx.grants); i++)
		grant_revoke(vif->tx.grants[i]);
}

static inline bool backend_has(struct netfront *vif, const char *feature)
{
	uint32_t value;

	return device_read_number(&vif->device, feature, 1, &value) && value;
}

static void offer_rings(struct netfront *vif)
{
	static const struct key_value no_offload = { "feature-no-csum-offload", "1" },
				      large[] = { { "feature-sg", "1" },
						  { "feature-gso-tcpv4", "1" } };
	char tx[NUMBER_SIZE], rx[NUMBER_SIZE], port[NUMBER_SIZE];
	const struct key_value keys[] = {
		{ "tx-ring-ref", tx },	      { "rx-ring-ref", rx },
		{ "event-channel", port },    { "request-rx-copy", "1" },
		{ "feature-rx-notify", "1" }, { "state", "4" }, /* Connected */
	};

	format_text(tx, sizeof(tx), "%u", vif->tx.ring_grant);
	format_text(rx, sizeof(rx), "%u", vif->rx.ring_grant);
	format_text(port, sizeof(port), "%u", vif->port);
#ifdef NET_SERVER
	vif->cuts_segments =
		backend_has(vif, "feature-sg") && backend_has(vif, "feature-gso-tcpv4");
#endif
	if (vif->wants_checksums)
		device_write(&vif->device, &no_offload, 1);
	if (vif->large_frame)
		device_write(&vif->device, large, ARRAY_SIZE(large));
	device_write(&vif->device, keys, ARRAY_SIZE(keys));
	vif->state = NETFRONT_OFFERED;
}

static void close_link(struct netfront *vif)
{
	static const struct key_value closed = { "state", "6" };

	vif->state = NETFRONT_CLOSED;
	device_write(&vif->device, &closed, 1);
	vif->link_changed(vif, false);
}

static void let_go(struct netfront *vif)
{
	bool was_closed = vif->state == NETFRONT_CLOSED;

	vif->state = NETFRONT_ABSENT;
	event_close(vif->port);
	revoke_rings(vif);
	device_close(&vif->device);
	if (!was_closed)
		vif->link_changed(vif, false);
}

static void follow_backend(struct device *device)
{
	struct netfront *vif = container_of(device, struct netfront, device);
	uint32_t state;

	/* A back end that starts over is the successor of one that went unseen. */
	if (!device_read_number(device, "state", XenbusStateReconfigured, &state) ||
	    (state < XenbusStateConnected && vif->state >= NETFRONT_CONNECTED)) {
		let_go(vif);
	} else if (state == XenbusStateInitWait && vif->state == NETFRONT_WAITING) {
		offer_rings(vif);
	} else if (state == XenbusStateConnected && vif->state == NETFRONT_OFFERED) {
		vif->state = NETFRONT_CONNECTED;
		vif->link_changed(vif, true);
		/* Frames may have come before the news. */
		event_raise(vif->port);
	} else if ((state == XenbusStateClosing || state == XenbusStateClosed) &&
		   vif->state != NETFRONT_CLOSED) {
		close_link(vif);
	}
}

static bool read_mac(struct netfront *vif)
{
	char text[3 * NETFRONT_MAC_SIZE];
	struct span rest;

	if (!device_read(&vif->device, "mac", text, sizeof(text)))
		return false;
	rest = span_of(text);
	for (int i = 0; i < NETFRONT_MAC_SIZE; i++)
		if ((i && !span_take(&rest, ":")) || !span_take_hex_byte(&rest, &vif->mac[i]))
			return false;
	return true;
}

static bool has_backend(struct netfront *vif)
{
	uint32_t state;

	return device_read_number(&vif->device, "state", XenbusStateReconfigured, &state);
}

static bool take_up(struct netfront *vif, uint32_t id)
{
	vif->device.type = NOXS_DEVICE_VIF;
	vif->device.id = id;
	vif->device.watched_key = "state";
	vif->device.changed = follow_backend;
	if (!device_open(&vif->device))
		return false;
	if (!read_mac(vif)) {
		if (has_backend(vif))
			reject(vif, "gives no valid MAC address");
		device_close(&vif->device);
		return false;
	}
	if (!device_read_number(&vif->device, "mtu", NETFRONT_MAX_MTU, &vif->mtu) ||
	    vif->mtu < MIN_MTU)
		vif->mtu = NETFRONT_MAX_MTU;

	make_rx_ring(vif);
	make_tx_ring(vif);
	vif->port = event_offer(vif->device.backend);
	event_listen(vif->port, on_event, vif);
	vif->state = NETFRONT_WAITING;
	follow_backend(&vif->device);
	return true;
}

bool netfront_open(struct netfront *vif)
{
	vif->state = NETFRONT_ABSENT;
	/* Asking for the list costs a wait under XenStore, and the first vif is nearly always 0. */
	return take_up(vif, vif->pinned_id) || netfront_look(vif);
}

bool netfront_look(struct netfront *vif)
{
	uint32_t id;

	if (vif->state != NETFRONT_ABSENT)
		return true;
	return device_first(NOXS_DEVICE_VIF, vif->pinned_id, &id) &&
	       (!vif->pinned || id == vif->pinned_id) && take_up(vif, id);
}
