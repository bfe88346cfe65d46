// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: rings that differ from Xen's vchan, lose a byte, or miss a wake-up. */
#include "unit.h"

#include <xen/io/libxenvchan.h>

#include "noxs_conduit.h"

static void the_layout_is_xens(UNUSED void **state)
{
	struct noxs_vchan *shared = calloc(NOXS_VCHAN_PAGES, NOXS_VCHAN_PAGE);
	const struct vchan_interface *theirs = (void *)shared;
	struct noxs_stream client = { .shared = shared }, server = { .shared = shared, .side = 1 };

	noxs_vchan_init(shared, NOXS_VCHAN_ORDER);
	assert_int_equal(sizeof(*shared), sizeof(*theirs));
	assert_int_equal(theirs->left_order, NOXS_VCHAN_ORDER);
	noxs_stream_advance(&client, 1, 7);
	noxs_stream_advance(&server, 0, 3);
	assert_int_equal(theirs->left.prod, 7);
	assert_int_equal(theirs->left.cons, 3);
	noxs_stream_await(&server, 1);
	assert_int_equal(theirs->cli_notify, VCHAN_NOTIFY_READ);
	assert_int_equal(theirs->srv_notify, VCHAN_NOTIFY_WRITE);
	shared->live[1] = 0;
	assert_true(theirs->cli_live && !theirs->srv_live);
	free(shared);
}

/* One end moves some bytes, or goes to sleep if it cannot. */
static void step(struct noxs_stream *stream, int is_writing, uint32_t size, bool asleep[2])
{
	int left = noxs_stream_await(stream, is_writing);
	uint32_t at = is_writing ? stream->produced : stream->consumed;
	uint8_t *piece;

	assert_in_range(left, 0, NOXS_VCHAN_RING);
	asleep[is_writing] = !left;
	if (size > (uint32_t)left)
		size = left;
	piece = noxs_stream_piece(stream, is_writing, &size);
	for (uint32_t i = 0; i < size; i++) {
		if (is_writing)
			piece[i] = (at + i) % 251;
		assert_int_equal(piece[i], (at + i) % 251);
	}
	if (size && noxs_stream_advance(stream, is_writing, size))
		asleep[!is_writing] = false;
}

static void bytes_pass_the_wrap_of_the_indices(UNUSED void **state)
{
	struct noxs_vchan *shared = calloc(NOXS_VCHAN_PAGES, NOXS_VCHAN_PAGE);
	const uint32_t start = UINT32_MAX - 100000;
	struct noxs_stream ends[] = { { shared, 0, start, 0, 0 }, { shared, 1, 0, start, 0 } };
	bool asleep[2] = { false, false };
	unsigned int seed = 1;

	shared->rings[1].consumed = shared->rings[1].produced = start;
	while (ends[0].consumed - start < 1000000) {
		int side = rand_r(&seed) % 2;

		assert_false(asleep[0] && asleep[1]);
		if (!asleep[side])
			step(&ends[side], side, 1 + rand_r(&seed) % 9000, asleep);
	}
	shared->rings[1].produced = ends[0].consumed - 1;
	assert_int_equal(noxs_stream_filled(&ends[0]), -1);
	shared->rings[1].consumed = ends[1].produced + 1;
	assert_int_equal(noxs_stream_room(&ends[1]), -1);
	free(shared);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_layout_is_xens),
		cmocka_unit_test(bytes_pass_the_wrap_of_the_indices),
	};

	return cmocka_run_group_tests_name("vchan", tests, NULL, NULL);
}
