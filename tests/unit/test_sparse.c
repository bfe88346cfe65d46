// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a digest that depends on where a file has holes, or that misses a change. */
#include <sys/mman.h>
#include <unistd.h>

#include "base/sparse.h"
#include "unit.h"

#define SIZE (2 * MIB + 3 * SPARSE_BLOCK + 100)

static char bytes[SIZE];

static uint64_t digest_of(int fd)
{
	uint64_t digest;

	assert_int_equal(sparse_digest(fd, SIZE, &digest), 0);
	return digest;
}

static int empty_file(void)
{
	int fd = memfd_create("sparse", MFD_CLOEXEC);

	assert_int_equal(ftruncate(fd, SIZE), 0);
	return fd;
}

static int copy_run(void *context, uint64_t offset, const char *run, size_t size)
{
	static const char zeros[SPARSE_BLOCK];

	assert_int_equal(offset % SPARSE_BLOCK, 0);
	for (size_t at = 0; at + SPARSE_BLOCK <= size; at += SPARSE_BLOCK)
		assert_true(memcmp(run + at, zeros, SPARSE_BLOCK) != 0);
	return write_fully_at(*(int *)context, run, size, offset);
}

static void a_sparse_copy_has_the_same_bytes_and_digest(UNUSED void **state)
{
	static const size_t edges[] = { 0, MIB - 1, MIB, SIZE - 1 };
	static char copied[SIZE];
	unsigned int seed = 1;

	for (int round = 0; round < 16; round++) {
		int full = empty_file(), sparse = empty_file();

		memset(bytes, 0, SIZE);
		for (size_t i = 0; i < COUNT_OF(edges); i++)
			bytes[edges[i]] = (char)(round >> i & 1);
		for (int i = 0; i < round * round; i++)
			bytes[rand_r(&seed) % SIZE] = 'x';
		assert_int_equal(write_fully_at(full, bytes, SIZE, 0), 0);
		assert_int_equal(sparse_walk(full, SIZE, copy_run, &sparse), 0);
		assert_int_equal(pread(sparse, copied, SIZE, 0), SIZE);
		assert_int_equal(memcmp(copied, bytes, SIZE), 0);
		assert_int_equal(digest_of(sparse), digest_of(full));
		close(sparse);
		close(full);
	}
}

static void the_digest_covers_each_byte_and_its_place(UNUSED void **state)
{
	int fd = empty_file();
	uint64_t first;

	assert_int_equal(digest_of(fd), 0);
	assert_int_equal(pwrite(fd, "a", 1, 0), 1);
	first = digest_of(fd);
	assert_int_equal(pwrite(fd, "a", 1, SIZE - 1), 1);
	assert_int_not_equal(digest_of(fd), first);
	assert_int_equal(pwrite(fd, "", 1, SIZE - 1), 1);
	assert_int_equal(digest_of(fd), first);
	assert_int_equal(pwrite(fd, "", 1, 0) + pwrite(fd, "a", 1, SPARSE_BLOCK), 2);
	assert_int_not_equal(digest_of(fd), first);
	close(fd);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_sparse_copy_has_the_same_bytes_and_digest),
		cmocka_unit_test(the_digest_covers_each_byte_and_its_place),
	};

	return cmocka_run_group_tests_name("sparse files", tests, NULL, NULL);
}
