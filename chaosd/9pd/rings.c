// SPDX-License-Identifier: BSD-2-Clause
#include "rings.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

/* Xen's header has inline functions that need these. */
#include <xenctrl.h>
#include <xen/io/9pfs.h>

#define ACCESS (PROT_READ | PROT_WRITE)

static uint32_t load(const uint32_t *shared)
{
	return __atomic_load_n(shared, __ATOMIC_ACQUIRE);
}

static void store(uint32_t *shared, uint32_t value)
{
	__atomic_store_n(shared, value, __ATOMIC_RELEASE);
}

int rings_map(struct rings *rings, uint32_t grant, uint32_t port)
{
	struct ring *ring = &rings->each[rings->count++];
	uint32_t grants[1 << RING_ORDER_MAX], order;

	ring->indices = xengnttab_map_grant_ref(rings->grants, rings->domid, grant, ACCESS);
	order = ring->indices ? load(&ring->indices->ring_order) : 0;
	if (!order || order > RING_ORDER_MAX)
		return -1;
	memcpy(grants, ring->indices->ref, sizeof(*grants) << order);
	ring->size = XEN_FLEX_RING_SIZE(order);
	ring->pages = xengnttab_map_domain_grant_refs(rings->grants, 1U << order, rings->domid,
						      grants, ACCESS);
	if (!ring->pages)
		return -1;
	ring->consumed = load(&ring->indices->out_cons);
	ring->produced = load(&ring->indices->in_prod);
	ring->port = xenevtchn_bind_interdomain(rings->events, rings->domid, port);
	return ring->port < 0 ? -1 : 0;
}

void rings_unmap(struct rings *rings)
{
	while (rings->count) {
		struct ring *ring = &rings->each[--rings->count];

		if (ring->port > 0)
			xenevtchn_unbind(rings->events, ring->port);
		if (ring->pages)
			xengnttab_unmap(rings->grants, ring->pages, 2 * ring->size / XC_PAGE_SIZE);
		if (ring->indices)
			xengnttab_unmap(rings->grants, ring->indices, 1);
		memset(ring, 0, offsetof(struct ring, reply));
	}
	rings->flush_count = 0;
	session_end(&rings->session);
}

static void copy_out(const struct ring *ring, void *to, uint32_t size)
{
	const uint8_t *half = ring->pages + ring->size;
	uint32_t at = ring->consumed & (ring->size - 1), first = MIN(size, ring->size - at);

	memcpy(mempcpy(to, half + at, first), half, size - first);
}

/* Whole or not at all, as Linux expects. */
static bool put_reply(struct ring *ring, const void *reply, uint32_t size)
{
	uint32_t at = ring->produced & (ring->size - 1), first = MIN(size, ring->size - at);
	uint32_t filled = ring->produced - load(&ring->indices->in_cons);

	if (filled > ring->size || size > ring->size - filled)
		return false;
	memcpy(ring->pages + at, reply, first);
	memcpy(ring->pages, (const uint8_t *)reply + first, size - first);
	ring->produced += size;
	store(&ring->indices->in_prod, ring->produced);
	return true;
}

/* Returns 1 with a request, 0 while none is whole, and -1. */
static int take_request(struct ring *ring, uint8_t *request, struct wire_header *header)
{
	uint32_t filled = load(&ring->indices->out_prod) - ring->consumed;

	if (filled < sizeof(*header))
		return 0;
	copy_out(ring, header, sizeof(*header));
	if (filled > ring->size || !wire_size_is_valid(header->size) || header->size > ring->size)
		return -1;
	if (filled < header->size)
		return 0;
	copy_out(ring, request, header->size);
	/* The guest may have changed the header since it was checked. */
	memcpy(request, header, sizeof(*header));
	ring->consumed += header->size;
	store(&ring->indices->out_cons, ring->consumed);
	return 1;
}

/* After the reply to a flush the guest reuses the tag, so it must have had the request's own. */
static bool defer_flush(struct rings *rings, unsigned int index, uint16_t tag)
{
	if (rings->count < RINGS_MAX || rings->flush_count == FLUSHES_MAX)
		return false;
	rings->flushes[rings->flush_count++] =
		(struct flush){ tag, index, .mark = load(&rings->each[!index].indices->out_prod) };
	return true;
}

static bool has_reached(uint32_t index, uint32_t mark)
{
	return (int32_t)(index - mark) >= 0;
}

static bool finish_flush(struct rings *rings, struct flush *flush)
{
	const struct wire_header reply = { sizeof(reply), TFLUSH + 1, flush->tag };
	struct ring *own = &rings->each[flush->ring], *other = &rings->each[!flush->ring];

	if (!flush->is_answered && has_reached(other->consumed, flush->mark) &&
	    !other->reply_size) {
		flush->is_answered = true;
		flush->mark = other->produced;
	}
	if (!flush->is_answered || !has_reached(load(&other->indices->in_cons), flush->mark) ||
	    own->reply_size || !put_reply(own, &reply, sizeof(reply)))
		return false;
	xenevtchn_notify(rings->events, own->port);
	return true;
}

/* Returns 1 if it got anywhere. */
static int serve_one(struct rings *rings, unsigned int index)
{
	struct ring *ring = &rings->each[index];
	struct wire_header header;
	int taken = ring->reply_size ? 0 : take_request(ring, rings->request, &header);

	if (taken < 0)
		return -1;
	if (taken && !(header.type == TFLUSH && defer_flush(rings, index, header.tag)))
		ring->reply_size = session_answer(&rings->session, rings->request, ring->reply);
	if (ring->reply_size > ring->size)
		return -1;
	if (ring->reply_size && put_reply(ring, ring->reply, ring->reply_size))
		ring->reply_size = 0;
	else if (!taken)
		return 0;
	xenevtchn_notify(rings->events, ring->port);
	return 1;
}

static bool has_requests(const struct ring *ring)
{
	return load(&ring->indices->out_prod) != ring->consumed;
}

int rings_serve(struct rings *rings)
{
	bool has_more = false;

	for (unsigned int i = 0; i < rings->count; i++) {
		int result = serve_one(rings, i);

		if (result < 0)
			return -1;
		has_more |= result && has_requests(&rings->each[i]);
	}
	for (unsigned int i = rings->flush_count; i--;)
		if (finish_flush(rings, &rings->flushes[i]))
			rings->flushes[i] = rings->flushes[--rings->flush_count];
	return has_more;
}
