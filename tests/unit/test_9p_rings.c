// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if a 9pfs ring's indices were trusted, or a flush overtook its request. */
#include <string.h>
#include <xenctrl.h>
#include <xen/io/9pfs.h>

#include "../../chaosd/9pd/rings.h"
#include "unit.h"

#define ORDER 1
#define HALF 4096
#define UNKNOWN 200 /* a type whose refusal has 11 bytes */

static struct rings rings;
static struct share share;
static struct xen_9pfs_data_intf *indices[RINGS_MAX];
static uint8_t *pages[RINGS_MAX];

void *xengnttab_map_grant_ref(UNUSED xengnttab_handle *handle, UNUSED uint32_t domid,
			      uint32_t grant, UNUSED int access)
{
	return indices[grant];
}

void *xengnttab_map_domain_grant_refs(UNUSED xengnttab_handle *handle, uint32_t count,
				      UNUSED uint32_t domid, uint32_t *grants, UNUSED int access)
{
	return pages[*grants] = test_calloc(count, XC_PAGE_SIZE);
}

int xengnttab_unmap(UNUSED xengnttab_handle *handle, void *address, UNUSED uint32_t count)
{
	test_free(address);
	return 0;
}

int xenevtchn_bind_interdomain(UNUSED xenevtchn_handle *handle, UNUSED uint32_t domid,
			       evtchn_port_t port)
{
	return (int)port;
}

int xenevtchn_unbind(UNUSED xenevtchn_handle *handle, UNUSED evtchn_port_t port)
{
	return 0;
}

int xenevtchn_notify(UNUSED xenevtchn_handle *handle, UNUSED evtchn_port_t port)
{
	return 0;
}

static int map(uint32_t ring, uint32_t order)
{
	indices[ring] = test_calloc(1, XC_PAGE_SIZE);
	*indices[ring] = (struct xen_9pfs_data_intf){
		.in_cons = -3, .in_prod = -3, .out_cons = -3, .out_prod = -3, .ring_order = order
	};
	indices[ring]->ref[0] = ring;
	rings.session.share = &share;
	return rings_map(&rings, ring, 1);
}

static void put(uint32_t ring, uint32_t size, uint8_t type, uint16_t tag)
{
	uint8_t header[sizeof(struct wire_header)];

	memcpy(header, &(struct wire_header){ size, type, tag }, sizeof(header));
	for (size_t i = 0; i < sizeof(header); i++)
		pages[ring][HALF + indices[ring]->out_prod++ % HALF] = header[i];
}

/* The tag of the next reply, or -1. */
static int take(uint32_t ring)
{
	struct wire_header header;

	if (indices[ring]->in_cons == indices[ring]->in_prod)
		return -1;
	for (size_t i = 0; i < sizeof(header); i++)
		((uint8_t *)&header)[i] = pages[ring][(indices[ring]->in_cons + i) % HALF];
	indices[ring]->in_cons += header.size;
	return header.tag;
}

static int serve_all(void)
{
	int result;

	do
		result = rings_serve(&rings);
	while (result > 0);
	return result;
}

static void test_replies_wait_for_room_and_keep_their_order(UNUSED void **state)
{
	int taken = 0;

	assert_int_equal(map(0, ORDER), 0);
	for (int tag = 0; tag < HALF / 7; tag++)
		put(0, 7, UNKNOWN, tag);
	for (int round = 0; round < 2; round++) {
		assert_int_equal(serve_all(), 0);
		for (int tag; (tag = take(0)) >= 0; taken++)
			assert_int_equal(tag, taken);
		assert_int_equal(taken, round ? HALF / 7 : HALF / 11);
	}
	rings_unmap(&rings);
}

static void test_a_flush_is_answered_after_the_other_rings_replies(UNUSED void **state)
{
	assert_false(map(0, ORDER) || map(1, ORDER));
	put(1, 7, UNKNOWN, 1);
	put(1, 7, UNKNOWN, 3);
	put(0, 7, TFLUSH, 2);
	for (int tag = 1; tag <= 3; tag += 2) {
		assert_int_equal(serve_all(), 0);
		assert_int_equal(take(0), -1);
		assert_int_equal(take(1), tag);
	}
	assert_int_equal(serve_all(), 0);
	assert_int_equal(take(0), 2);
	rings_unmap(&rings);
}

static void test_broken_rings_are_refused(UNUSED void **state)
{
	static const uint32_t orders[] = { 0, RING_ORDER_MAX + 1, 32, UINT32_MAX };
	static const uint32_t sizes[] = { 0, 6, HALF + 1, UINT32_MAX, 7 };

	for (size_t i = 0; i < COUNT_OF(orders); i++) {
		assert_int_equal(map(0, orders[i]), -1);
		rings_unmap(&rings);
	}
	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		assert_int_equal(map(0, ORDER), 0);
		put(0, sizes[i], UNKNOWN, 1);
		indices[0]->out_prod += sizes[i] == 7 ? HALF : 0;
		assert_int_equal(serve_all(), -1);
		rings_unmap(&rings);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_replies_wait_for_room_and_keep_their_order),
		cmocka_unit_test(test_a_flush_is_answered_after_the_other_rings_replies),
		cmocka_unit_test(test_broken_rings_are_refused),
	};

	return cmocka_run_group_tests_name("9p rings", tests, NULL, NULL);
}
