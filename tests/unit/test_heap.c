// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: blocks that overlap, memory that is lost, or a vif's reserve that is taken. */
#include "core/heap.h"
#include "core/power.h"
#include "pvh/memory.h"
#include "unit.h"

#define RAM (4 * MIB)
#define BLOCKS 1000

static char ram[RAM] __page_aligned;
static size_t left = RAM;

size_t memory_left(void)
{
	return left;
}

void *memory_take(size_t size)
{
	assert_true(size <= left && size % PAGE_SIZE == 0);
	left -= size;
	return ram + left;
}

void panic(const char *format, ...)
{
	mock_assert(0, format, __FILE__, __LINE__);
	abort();
}

static void blocks_keep_their_bytes_and_all_comes_back(void **state UNUSED)
{
	static char *blocks[BLOCKS];
	size_t at_start = heap_free_bytes(), cost = 0, refusals = 0;
	unsigned int seed = 1;

	for (int round = 0; round < 100000 + BLOCKS; round++) {
		size_t i = round < 100000 ? rand_r(&seed) % BLOCKS : round - 100000;
		size_t size = rand_r(&seed) % (1 << rand_r(&seed) % 18);

		if (blocks[i]) {
			assert_int_equal(blocks[i][0], (char)i);
			assert_true(
				!memcmp(blocks[i], blocks[i] + 1, heap_capacity(blocks[i]) - 1));
			cost -= heap_cost(blocks[i]);
			heap_give_back(blocks[i]);
			blocks[i] = NULL;
		} else if (round < 100000) {
			blocks[i] = heap_take(size);
			refusals += !blocks[i];
		}
		if (blocks[i]) {
			assert_true(heap_capacity(blocks[i]) >= size &&
				    (uintptr_t)blocks[i] % 16 == 0);
			memset(blocks[i], i, heap_capacity(blocks[i]));
			cost += heap_cost(blocks[i]);
		}
		/* Somebody else takes a page, so the heap goes on in a second region. */
		if (round == 20) {
			memset(memory_take(PAGE_SIZE), 0xff, PAGE_SIZE);
			at_start -= PAGE_SIZE;
		}
		assert_int_equal(heap_free_bytes(), at_start - cost);
	}
	assert_true(refusals > 0);
	assert_true(left >= 400 * 1024UL);
	assert_null(heap_take(at_start));
	assert_null(heap_take(SIZE_MAX));
	assert_non_null(heap_take(at_start * 3 / 4));
}

static void giving_back_twice_is_fatal(void **state UNUSED)
{
	void *block = heap_take(1);

	heap_give_back(block);
	expect_assert_failure(heap_give_back(block));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(blocks_keep_their_bytes_and_all_comes_back),
		cmocka_unit_test(giving_back_twice_is_fatal),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
