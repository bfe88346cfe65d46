// SPDX-License-Identifier: BSD-2-Clause
/* Bad requests on rings that are connected. */
#include "hostile.h"

#include <xen/io/blkif.h>
#include <xen/io/netif.h>

#include "core/console.h"
#include "core/event.h"
#include "pvh/grant.h"
#include "pvh/memory.h"

#define REQUESTS 24
#define PATIENCE (2 * SECOND)
#define SECTORS_PER_PAGE 8
/* The tests fill the victim's disk with the first, and look for the second on every disk. */
#define SECRET "secret\n"
#define GRAFFITI "hostile\n"

static char *buffer;
static grant_ref_t buffer_ref;

static void paint_buffer(void)
{
	if (!buffer) {
		buffer = memory_take(PAGE_SIZE);
		buffer_ref = grant_writable(0, buffer);
	}
	for (size_t at = 0; at < PAGE_SIZE; at += strlen(GRAFFITI))
		memcpy(buffer + at, GRAFFITI, sizeof(GRAFFITI) - 1);
}

static void look_for_secret(void)
{
	for (size_t at = 0; at + strlen(SECRET) <= PAGE_SIZE; at++) {
		if (!memcmp(buffer + at, SECRET, strlen(SECRET))) {
			console_line("BREACH: read another guest's disk");
			return;
		}
	}
}

/* Returns whether the back end carried it out. */
static bool ask_disk(struct end *end, struct blkif_front_ring *ring, bool spoil)
{
	static const uint64_t sectors[] = {
		0, 0, 8, 127, 128, 1UL << 32, INT64_MAX, UINT64_MAX - 3
	};
	struct blkif_request *request = RING_GET_REQUEST(ring, ring->req_prod_pvt++);
	uint64_t deadline = clock_now() + PATIENCE;

	paint_buffer();
	*request = (struct blkif_request){
		.operation = roll(2) ? BLKIF_OP_WRITE : roll(BLKIF_OP_INDIRECT + 2),
		.nr_segments = 1,
		.handle = roll(2) ? 51712 + 16 * roll(3) : roll(65536),
		.sector_number = PICK(sectors),
		.seg = { { buffer_ref, 0, SECTORS_PER_PAGE - 1 } },
	};
	if (spoil)
		fill_at_random((char *)request + roll(32), 1 + roll(8));
	RING_PUSH_REQUESTS(ring);
	event_notify(end->ring_ports[0]);
	while (READ_ONCE(ring->sring->rsp_prod) != ring->req_prod_pvt && clock_now() < deadline)
		event_await(end->ring_ports[0], clock_now() + 20 * MILLISECOND);
	look_for_secret();
	return READ_ONCE(ring->sring->rsp_prod) == ring->req_prod_pvt &&
	       !RING_GET_RESPONSE(ring, ring->req_prod_pvt - 1)->status;
}

/* At last the indices go too. */
static void wreck_rings(struct end *end)
{
	for (int i = 0; i < END_RINGS; i++) {
		uint32_t *indices = end->rings[i], produced = indices[0];

		fill_at_random(end->rings[i], PAGE_SIZE);
		if (roll(2))
			indices[0] = produced + roll(32);
		event_notify(end->ring_ports[i]);
	}
}

/* Counts the requests that were carried out. */
uint32_t abuse_disks(void)
{
	static const char *const loop_devices[] = { "7:0", "7:1", "7:2" };
	uint32_t done = 0;

	for_each_end(end) {
		struct blkif_front_ring ring;

		if (end->entry.type != NOXS_DEVICE_VBD || !end_reset(end))
			continue;
		noxs_keys_set(&end->keys, "physical-device", PICK(loop_devices));
		noxs_keys_set(&end->keys, "mode", "w");
		noxs_keys_set(&end->keys, "state", "2");
		noxs_back_write(end->page, &end->keys);
		if (!end_connect(end))
			continue;
		FRONT_RING_INIT(&ring, (struct blkif_sring *)end->rings[0], PAGE_SIZE);
		for (int i = 0; i < REQUESTS; i++)
			done += ask_disk(end, &ring, i >= REQUESTS / 2);
		wreck_rings(end);
	}
	return done;
}

static void post_frames(struct end *end)
{
	struct netif_tx_sring *tx = end->rings[0];
	struct netif_rx_sring *rx = end->rings[1];

	/* Broadcasts, from an address that is not the bystander's. */
	paint_buffer();
	memset(buffer, 0xff, 6);
	for (int i = 0; i < REQUESTS; i++) {
		rx->ring[i].req =
			(struct netif_rx_request){ .gref = roll(2) ? buffer_ref : roll(600) };
		tx->ring[i].req =
			(struct netif_tx_request){ .gref = buffer_ref, .size = roll(1600) };
		if (i >= REQUESTS / 2)
			fill_at_random((char *)&tx->ring[i] + roll(sizeof(tx->ring[i])), 1);
		WRITE_ONCE(rx->req_prod, i + 1);
		WRITE_ONCE(tx->req_prod, i + 1);
		event_notify(end->ring_ports[0]);
		event_sleep(clock_now() + 2 * MILLISECOND);
	}
}

/* Counts the frames that were answered for. */
uint32_t abuse_vifs(void)
{
	uint32_t answered = 0;

	for_each_end(end) {
		if (end->entry.type != NOXS_DEVICE_VIF || !end_reset(end) || !end_connect(end))
			continue;
		post_frames(end);
		answered += READ_ONCE(((struct netif_tx_sring *)end->rings[0])->rsp_prod);
		wreck_rings(end);
	}
	return answered;
}
