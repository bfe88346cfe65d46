// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a size or a set of CPUs that means one thing to xl and another to chaos. */
#include "../../chaos/values.h"
#include "config/config.h"
#include "unit.h"

/* The lab has one CPU, so larger hosts are tested here. */
#define CPUS 12

static void check_size(const char *text, uint64_t want)
{
	uint64_t kib;

	assert_true(read_size(text, &kib));
	assert_int_equal(kib, want);
}

static void sizes_have_xls_units(void **state UNUSED)
{
	static const char *const bad[] = { "",	   "m",		"-1",
					   "1.5g", "2gb",	"2x",
					   " 2",   "16777216t", "99999999999999999999b" };
	uint64_t kib;

	check_size("64", 64 << 10);
	check_size("4097b", 4);
	check_size("5K", 5);
	check_size("010m", 10 << 10);
	check_size("2G", 2 << 20);
	check_size("3t", 3ULL << 30);
	for (size_t i = 0; i < sizeof(bad) / sizeof(*bad); i++)
		assert_false(read_size(bad[i], &kib));
}

/* Three nodes of four CPUs each. */
static const struct config_topology *topology(void)
{
	static struct config_topology host;

	for (uint32_t cpu = 0; cpu < CONFIG_CPUS_MAX; cpu++)
		host.node_of[cpu] = cpu < CPUS ? cpu / 4 : CONFIG_NO_NODE;
	return &host;
}

static void check_cpus(const char *text, const char *want)
{
	uint8_t map[(CPUS + 7) / 8] = { 0xff, 0xff };
	char *got;

	assert_int_equal(cpumap_parse(map, CPUS, topology(), text, NULL), 0);
	got = cpumap_describe(map, CPUS);
	assert_string_equal(got, want);
	free(got);
}

static void cpu_sets_come_back_as_xl_prints_them(void **state UNUSED)
{
	uint8_t map[(CPUS + 7) / 8] = { 0 };
	char *none = cpumap_describe(map, CPUS);
	struct chaos_error error;

	assert_string_equal(none, "none");
	free(none);
	check_cpus("all", "all");
	check_cpus("0-11", "all");
	check_cpus("0", "0");
	check_cpus("all,^0", "1-11");
	check_cpus("11,0-3,^2,7-8,500", "0-1,3,7-8,11");
	check_cpus("node:1", "4-7");
	check_cpus("nodes:1-2,^5,0", "0,4,6-11");
	check_cpus("all,^node:1,6", "0-3,6,8-11");
	check_cpus("^5,node:1", "4-7");
	assert_int_equal(cpumap_parse(map, CPUS, topology(), "node:3", NULL), -1);
	assert_int_equal(cpumap_parse(map, CPUS, topology(), "12-20", &error), -1);
	assert_non_null(strstr(error.message, "its last is 11"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sizes_have_xls_units),
		cmocka_unit_test(cpu_sets_come_back_as_xl_prints_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
