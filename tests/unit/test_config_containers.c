// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if a command's words changed on the way, or a message had a secret. */
#include "config/container.h"
#include "config_checks.h"

#define IMAGE "image = 'box'\n"

static struct chaos_config *parse(const char *text)
{
	struct chaos_config *config = config_parse_file(text, "web.cfg", NULL, NULL);

	assert_non_null(config);
	check_round_trip(config);
	return config;
}

static void check_words(const struct config_words *words, const char *const *wanted)
{
	uint32_t count = 0;

	for (; wanted[count]; count++) {
		assert_true(count < words->count);
		assert_string_equal(words->items[count], wanted[count]);
	}
	assert_int_equal(words->count, count);
}

#define HAS_WORDS(words, ...) check_words(&(words), (const char *const[]){ __VA_ARGS__, NULL })

static void test_a_string_is_split_and_a_list_is_not(UNUSED void **state)
{
	cleanup_config struct chaos_config *config = parse(
		IMAGE "command = \" sh  -c 'echo $A; b' ''\"\nentrypoint = [ 'a b', '', '#' ]");

	HAS_WORDS(config->container.command, "sh", "-c", "echo $A; b", "");
	HAS_WORDS(config->container.entrypoint, "a b", "", "#");
}

static void test_volumes_are_tidied(UNUSED void **state)
{
	cleanup_config struct chaos_config *config =
		parse(IMAGE "volumes = [ 'rows:/a//b/./', '/x:y:/c:z,ro', '/own/' ]");
	struct config_volume volume;

	HAS_WORDS(config->container.volumes, "rows:/a/b", "/x:y:/c:ro", "/own");
	config_split_volume(&volume, config->container.volumes.items[1]);
	assert_string_equal(volume.source, "/x:y");
	assert_string_equal(volume.path, "/c");
	assert_false(volume.is_named || volume.writable);
	config_split_volume(&volume, config->container.volumes.items[2]);
	assert_string_equal(volume.source, "");
	assert_string_equal(volume.path, "/own");
}

static void test_faults_are_named(UNUSED void **state)
{
	INVALID("command = 'true'", "command is for a container");
	INVALID(IMAGE "kernel = '/k'", "a guest with an image has no kernel");
	INVALID(IMAGE "type = 'pv'", "a guest with an image is PVH");
	INVALID(IMAGE "memory = 31", "at least 32 MiB");
	INVALID(IMAGE "command = \"echo 'a\"", "a quote that is not closed");
	INVALID(IMAGE "workdir = 'src'", "must be an absolute path");
	INVALID(IMAGE "volumes = 'a:/x/../y'", "cannot be \"/\", or have \"..\"");
	INVALID(IMAGE "volumes = '/'", "cannot be \"/\"");
	INVALID(IMAGE "volumes = 'a/b:/x'", "a volume's name is");
	INVALID(IMAGE "volumes = 'a:/x:rx'", "is \"ro\" or \"rw\"");
	INVALID(IMAGE "volumes = [ 'a:/x', 'a:/y' ]", "listed twice");
	INVALID(repeated(IMAGE "command = '", "a ", 1025, "'"), "the limit of 1024 words");
}

static void test_a_bad_variable_is_not_quoted(UNUSED void **state)
{
	struct chaos_error error = NO_ERROR_YET;

	assert_null(config_parse_file(IMAGE "env = [ 'secret' ]", "web.cfg", NULL, &error));
	assert_non_null(strstr(error.message, "NAME=VALUE"));
	assert_null(strstr(error.message, "secret"));
}

static void check_actions(const char *text, enum config_action poweroff, enum config_action other)
{
	cleanup_config struct chaos_config *config = parse(text);

	assert_int_equal(config->on[CONFIG_ON_POWEROFF], poweroff);
	assert_int_equal(config->on[CONFIG_ON_CRASH], other);
	assert_int_equal(config->on[CONFIG_ON_WATCHDOG], other);
}

static void test_a_layer_goes_only_where_the_config_says_so(UNUSED void **state)
{
	check_actions(IMAGE, CONFIG_RETAIN, CONFIG_RETAIN);
	check_actions(IMAGE "on_poweroff = 'restart'", CONFIG_RESTART, CONFIG_RETAIN);
	check_actions(IMAGE "on_poweroff = 'destroy'", CONFIG_DESTROY, CONFIG_DESTROY);
	check_actions(IMAGE "on_crash = 'destroy'; on_watchdog = 'destroy'", CONFIG_RETAIN,
		      CONFIG_DESTROY);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_a_string_is_split_and_a_list_is_not),
		cmocka_unit_test(test_volumes_are_tidied),
		cmocka_unit_test(test_faults_are_named),
		cmocka_unit_test(test_a_bad_variable_is_not_quoted),
		cmocka_unit_test(test_a_layer_goes_only_where_the_config_says_so),
	};

	return cmocka_run_group_tests_name("config containers", tests, NULL, NULL);
}
