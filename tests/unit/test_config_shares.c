// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if p9 were read unlike xl reads it, or a path did not survive being stored. */
#include "config_checks.h"

static void check_share(const struct chaos_config *config, uint32_t index, const char *tag,
			const char *path, bool writable)
{
	assert_string_equal(config->shares[index].tag, tag);
	assert_string_equal(config->shares[index].path, path);
	assert_int_equal(config->shares[index].writable, writable);
}

static void test_xls_forms_are_accepted(UNUSED void **state)
{
	cleanup_config struct chaos_config *config = config_parse_file(
		"p9 = ['path=/srv/a, tag=a, security_model=none, type=qemu, backend=0,',"
		"      'tag=b,path=/srv/x,,y,access=ro,max-files=0']",
		"web.cfg", NULL, NULL);

	assert_non_null(config);
	check_share(config, 0, "a", "/srv/a", true);
	check_share(config, 1, "b", "/srv/x,y", false);
	check_round_trip(config);
}

static void test_a_literal_path_stays_as_it_is(UNUSED void **state)
{
	static const char *const paths[] = { "/a,access=rw", ",", "/b,,", " c ", "/\"d\\", "/é=" };
	cleanup_config struct chaos_config *config = config_parse_file("", "web.cfg", NULL, NULL);
	cleanup_config struct chaos_config *copy = NULL;

	for (size_t i = 0; i < COUNT_OF(paths); i++)
		assert_int_equal(
			config_add_share(config, formatted("t%zu", i), paths[i], false, NULL), 0);
	assert_int_equal(config_add_share(config, "x,access=rw", "/a", false, NULL), -1);
	check_round_trip(config);
	copy = config_copy(config, NULL);
	for (size_t i = 0; i < COUNT_OF(paths); i++)
		check_share(copy, i, formatted("t%zu", i), paths[i], false);
}

static void test_faults_are_named(UNUSED void **state)
{
	INVALID("p9 = ['path=/a']", "p9 has no tag");
	INVALID("p9 = ['tag=a']", "has no path");
	INVALID("p9 = ['/srv/a']", "has no value");
	INVALID("p9 = ['tag=a b,path=/a']", "a p9 tag is 1 to 27");
	INVALID(repeated("p9 = ['path=/a,tag=", "a", 28, "']"), "a p9 tag is 1 to 27");
	INVALID("p9 = ['tag=a,path=/a', 'tag=a,path=/b']", "two p9 items have the tag");
	INVALID("p9 = ['tag=a,path=/a,path=/b']", "given twice");
	INVALID("p9 = ['tag=a,path=/a,acess=ro']", "did you mean \"access\"");
	INVALID(repeated("p9 = [", "'',", 15, "]"), "the limit is 14");
	UNSUPPORTED("p9 = ['tag=a,path=/a,security_model=mapped']", "numeric owners");
	UNSUPPORTED("p9 = ['tag=a,path=/a,max-space=10']", "quota");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_xls_forms_are_accepted),
		cmocka_unit_test(test_a_literal_path_stays_as_it_is),
		cmocka_unit_test(test_faults_are_named),
	};

	return cmocka_run_group_tests_name("config shares", tests, NULL, NULL);
}
