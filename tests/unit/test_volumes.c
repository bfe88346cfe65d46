// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: leaving out of a digest what no superblock stands for, or trusting a guest's
 * numbers. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/system.h"
#include "format/volumes.h"
#include "unit.h"

#define SIZE (1024 * MIB)
#define HEAD (128 * 1024ULL)
#define SECTORS(mib) ((mib) * 2048ULL)
#define BODY(from_mib, to_mib) { (from_mib) * MIB + HEAD, ((to_mib) - (from_mib)) * MIB - HEAD }
#define HAS_BODIES(...)                                    \
	has_bodies((const struct extent[]){ __VA_ARGS__ }, \
		   sizeof((const struct extent[]){ __VA_ARGS__ }) / sizeof(struct extent))
#define SEGMENT(start, count, first)                                                     \
	"\nstart_extent = " #start "\nextent_count = " #count "\n\ntype = \"striped\"\n" \
	"stripe_count = 1\n\nstripes = [\n\"pv0\", " #first "\n]\n"

static int disk = -1;
static struct extent fields[256];
static size_t field_count;

static int new_disk(void **state)
{
	(void)state;
	close_fd(&disk);
	field_count = 0;
	disk = memfd_create("disk", MFD_CLOEXEC);
	return ftruncate(disk, SIZE);
}

static void put_text(uint64_t at, const char *text)
{
	assert_int_equal(write_fully_at(disk, text, strlen(text), at), 0);
}

static void put(uint64_t at, size_t size, uint64_t number)
{
	assert_int_equal(write_fully_at(disk, &number, size, at), 0);
	if (field_count < COUNT_OF(fields))
		fields[field_count++] = (struct extent){ at, size };
}

static void put_big(uint64_t at, size_t size, uint64_t number)
{
	put(at, size, __builtin_bswap64(number) >> (64 - 8 * size));
}

static void put_ext(uint64_t at, uint64_t mib)
{
	put(at + 1024 + 4, 4, mib * 256);
	put(at + 1024 + 24, 4, 2);
	put(at + 1024 + 56, 2, 0xef53);
}

/* Of 100 MiB, whose log has the 51st to the 60th. */
static void put_xfs(uint64_t at)
{
	put_text(at, "XFSB");
	put_big(at + 4, 4, 4096);
	put_big(at + 8, 8, 25600);
	put_big(at + 48, 8, 2 << 13);
	put_big(at + 84, 4, 6400);
	put_big(at + 96, 4, 2560);
	put(at + 124, 1, 13);
}

static void put_btrfs(uint64_t at, uint64_t mib)
{
	put_text(at + 65536 + 64, "_BHRfS_M");
	put(at + 65536 + 209, 8, mib * MIB);
}

static void put_entry(uint64_t table, uint64_t index, uint8_t type, uint64_t from_mib, uint64_t mib)
{
	put(table + 446 + 16 * index + 4, 1, type);
	put(table + 446 + 16 * index + 8, 4, SECTORS(from_mib));
	put(table + 446 + 16 * index + 12, 4, SECTORS(mib));
	put(table + 510, 2, 0xaa55);
}

/* Its extents have 4 MiB, and start 1 MiB in. */
static void put_lvm(uint64_t at, const char *text)
{
	put_text(at + 512, "LABELONE");
	put(at + 512 + 20, 4, 32);
	put(at + 512 + 72, 8, MIB);
	put(at + 512 + 104, 8, 4096);
	put_text(at + 4096 + 4, " LVM2 x[5A%r0N*>");
	put(at + 4096 + 32, 8, MIB - 4096);
	put(at + 4096 + 40, 8, 512);
	put(at + 4096 + 48, 8, strlen(text));
	put_text(at + 4096 + 512, text);
}

static void has_bodies(const struct extent *wanted, size_t count)
{
	struct bodies bodies;

	volumes_find_bodies(disk, SIZE, &bodies);
	assert_int_equal(bodies.count, count);
	assert_memory_equal(bodies.extents, wanted, count * sizeof(*wanted));
}

static void has_none(void)
{
	has_bodies(&(struct extent){ 0 }, 0);
}

static void a_body_ends_with_its_file_system_or_its_disk(void **state)
{
	(void)state;
	has_none();
	put_ext(0, 100);
	HAS_BODIES(BODY(0, 100));
	put_ext(0, 5000);
	HAS_BODIES(BODY(0, 1024));
	put_btrfs(0, 100);
	has_none();
}

static void the_log_of_xfs_is_read(void **state)
{
	(void)state;
	put_xfs(0);
	HAS_BODIES(BODY(0, 50), { 60 * MIB, 40 * MIB });
	put_big(48, 8, 0);
	has_none();
}

static void put_partitions(void)
{
	put_entry(0, 0, 0x83, 1, 99);
	put_ext(MIB, 500);
	put_entry(0, 1, 0x05, 100, 900);
	put_entry(100 * MIB, 0, 0x82, 1, 99);
	put_entry(100 * MIB, 1, 0x05, 100, 800);
	put_entry(200 * MIB, 0, 0x83, 1, 99);
	put_btrfs(201 * MIB, 50);
}

static void partitions_bound_their_file_systems(void **state)
{
	(void)state;
	put_partitions();
	HAS_BODIES(BODY(1, 100), BODY(201, 251));
	put_entry(0, 0, 0x83, 1, 500);
	has_none();
}

static void put_lvm_in_gpt(const char *text)
{
	put_entry(0, 0, 0xee, 0, 1024);
	put_text(512, "EFI PART");
	put(512 + 72, 8, 2);
	put(512 + 80, 4, 4);
	put(512 + 84, 4, 128);
	put(1024 + 128, 8, 1);
	put(1024 + 128 + 32, 8, SECTORS(3));
	put(1024 + 128 + 40, 8, SECTORS(1000) - 1);
	put_lvm(3 * MIB, text);
	put_ext(4 * MIB, 500);
	put_xfs(104 * MIB);
}

#define GROUP \
	"vg {\nextent_size = 8192\npv0 {\n" SEGMENT(0, 10, 0) SEGMENT(10, 5, 100) SEGMENT(0, 25, 25)

static void only_linear_volumes_are_looked_into(void **state)
{
	(void)state;
	put_lvm_in_gpt(GROUP);
	HAS_BODIES(BODY(4, 44), BODY(104, 154), { 164 * MIB, 40 * MIB });
	put_lvm(3 * MIB, GROUP "\ntype = \"thin-pool\"\n");
	has_none();
	put_lvm(3 * MIB, GROUP "\npv1 {\n");
	has_none();
}

/* Each field that was put gets each of these in turn. */
static void survives_any_field(void)
{
	static const uint64_t numbers[] = { 0, 1, 32, 63, 512, INT32_MAX, INT64_MAX, UINT64_MAX };
	struct bodies bodies;
	uint64_t before = 0;

	for (size_t field = 0, count = field_count; field < count; field++) {
		read_fully(disk, &before, fields[field].size, fields[field].start);
		for (size_t i = 0; i < COUNT_OF(numbers); i++) {
			put(fields[field].start, fields[field].size, numbers[i]);
			volumes_find_bodies(disk, SIZE, &bodies);
			for (uint64_t n = 0, end = 0; n < bodies.count; n++) {
				assert_in_range(bodies.extents[n].start, end, SIZE);
				assert_in_range(bodies.extents[n].size, 1,
						SIZE - bodies.extents[n].start);
				end = bodies.extents[n].start + bodies.extents[n].size;
			}
		}
		put(fields[field].start, fields[field].size, before);
	}
}

static void bodies_stay_in_order_and_inside_whatever_a_guest_writes(void **state)
{
	put_partitions();
	survives_any_field();
	new_disk(state);
	put_lvm_in_gpt(GROUP);
	survives_any_field();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(a_body_ends_with_its_file_system_or_its_disk, new_disk),
		cmocka_unit_test_setup(the_log_of_xfs_is_read, new_disk),
		cmocka_unit_test_setup(partitions_bound_their_file_systems, new_disk),
		cmocka_unit_test_setup(only_linear_volumes_are_looked_into, new_disk),
		cmocka_unit_test_setup(bodies_stay_in_order_and_inside_whatever_a_guest_writes,
				       new_disk),
	};

	return cmocka_run_group_tests_name("volumes", tests, NULL, NULL);
}
