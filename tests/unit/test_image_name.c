// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if a name meant another image than it does to Docker, or led out of the store.
 */
#include "config/image_name.h"
#include "unit.h"

#define ID "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static void names_are_written_in_full_and_in_short(void **state UNUSED)
{
	static const char *const rows[][3] = {
		{ "python", "docker.io/library/python:latest", "python:latest" },
		{ "python:3.13-slim", "docker.io/library/python:3.13-slim", "python:3.13-slim" },
		{ "library/python", "docker.io/library/python:latest", "python:latest" },
		{ "index.docker.io/python", "docker.io/library/python:latest", "python:latest" },
		{ "me/a__b--c.d:V_1", "docker.io/me/a__b--c.d:V_1", "me/a__b--c.d:V_1" },
		{ "library/a/b", "docker.io/library/a/b:latest", "library/a/b:latest" },
		{ "docker.io/a.b/c", "docker.io/a.b/c:latest", "docker.io/a.b/c:latest" },
		{ "localhost:5000", "docker.io/library/localhost:5000", "localhost:5000" },
		{ "localhost/a", "localhost/a:latest", "localhost/a:latest" },
		{ "host:5000/a/b", "host:5000/a/b:latest", "host:5000/a/b:latest" },
		{ "[::1]:5000/a:1", "[::1]:5000/a:1", "[::1]:5000/a:1" },
		{ "a:1@sha256:" ID, "docker.io/library/a@sha256:" ID, "a@sha256:" ID },
	};
	char full[IMAGE_NAME_SIZE];

	for (size_t i = 0; i < COUNT_OF(rows); i++) {
		assert_int_equal(image_name_expand(rows[i][0], full, NULL), 0);
		assert_string_equal(full, rows[i][1]);
		assert_string_equal(image_name_shorten(full), rows[i][2]);
	}
}

static void what_is_no_name_is_refused(void **state UNUSED)
{
	static const char *const names[] = { "",      "Python", "a b",		"../a", "a/../b",
					     "/a",    "a/",	"a//b",		"a+b",	"-a",
					     "a:",    "a:-1",	"a:1:2",	"a@1",	"a___b",
					     "h:x/a", "a\n",	"a@sha256:0123" };
	char long_name[300] = "", full[IMAGE_NAME_SIZE];

	for (size_t i = 0; i < COUNT_OF(names); i++)
		assert_int_equal(config_check_image(names[i], NULL), -1);
	assert_int_equal(config_check_image(memset(long_name, 'x', 230), NULL), 0);
	assert_int_equal(config_check_image(memset(long_name, 'x', 231), NULL), -1);
	assert_int_equal(config_check_image(ID, NULL) || config_check_image("sha256:" ID, NULL), 0);
	assert_int_equal(image_name_expand(ID, full, NULL), -1);
	assert_int_equal(image_name_expand("sha256:" ID, full, NULL), -1);
}

static void any_name_comes_back_from_both_forms(void **state UNUSED)
{
	static const char *const parts[] = { "a",	   "b1",       "A",	    "/",     "/",
					     ".",	   ":",	       "5",	    "-",     "_",
					     "docker.io/", "library/", "localhost", "index." };
	unsigned int seed = 1, accepted = 0;

	for (int i = 0; i < 50000; i++) {
		char name[128] = "", *end = name, full[IMAGE_NAME_SIZE], again[IMAGE_NAME_SIZE];

		for (int left = rand_r(&seed) % 7; left >= 0; left--)
			end = stpcpy(end, parts[rand_r(&seed) % COUNT_OF(parts)]);
		if (image_name_expand(name, full, NULL))
			continue;
		accepted++;
		assert_int_equal(image_name_expand(full, again, NULL), 0);
		assert_string_equal(again, full);
		assert_int_equal(image_name_expand(image_name_shorten(full), again, NULL), 0);
		assert_string_equal(again, full);
	}
	assert_true(accepted > 1000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_are_written_in_full_and_in_short),
		cmocka_unit_test(what_is_no_name_is_refused),
		cmocka_unit_test(any_name_comes_back_from_both_forms),
	};

	return cmocka_run_group_tests_name("image names", tests, NULL, NULL);
}
