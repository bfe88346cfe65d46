// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a real config that means something else here, or a file that is misread. */
#include <glob.h>
#include <sys/mman.h>
#include <unistd.h>

#include "config_checks.h"

static void check_sample(const char *path, char *want)
{
	struct chaos_error error = NO_ERROR_YET;
	struct chaos_config *config = chaos_config_load(path, NULL, &error);

	if (!strncmp(want, "refuse=", 7)) {
		want[strcspn(want, "\n")] = '\0';
		if (config || strncmp(error.message, path, strlen(path)) != 0 ||
		    !strstr(error.message + strlen(path), want + 7))
			fail_msg("%s: wanted %s, got <%s>", path, want, error.message);
		return;
	}
	if (!config)
		fail_msg("%s", error.message);
	check_answer(config, want);
	check_round_trip(config);
	chaos_config_free(config);
}

static void samples_give_their_answers(UNUSED void **state)
{
	glob_t found;

	assert_int_equal(glob(SAMPLES, 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];
		char want_path[256], *want;

		snprintf(want_path, sizeof(want_path), "%.*s.want", (int)strlen(path) - 4, path);
		want = slurp(want_path);
		check_sample(path, want);
		free(want);
	}
	globfree(&found);
}

static void check_path_refused(const char *path, enum chaos_error_code code, const char *words)
{
	struct chaos_error error = NO_ERROR_YET;

	assert_null(chaos_config_load(path, NULL, &error));
	if (error.code != code || !strstr(error.message, words) || !strstr(error.message, path))
		fail_msg("got %d <%s>, not %d <%s>", error.code, error.message, code, words);
}

/* With no words, the bytes must be accepted. */
static void check_bytes(const char *bytes, size_t length, const char *words)
{
	int fd = memfd_create("config", 0);
	struct chaos_config *config;
	char path[32];

	assert_int_equal(write(fd, bytes, length), length);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (words) {
		check_path_refused(path, CHAOS_ERROR_INVALID, words);
	} else {
		config = chaos_config_load(path, NULL, NULL);
		assert_non_null(config);
		chaos_config_free(config);
	}
	close(fd);
}

#define CHECK_BYTES(bytes, words) check_bytes(bytes, sizeof(bytes) - 1, words)

static void what_is_not_text_is_named(UNUSED void **state)
{
	CHECK_BYTES("\xff\xfen\0a\0", "UTF-16");
	CHECK_BYTES("\xfe\xff\0n\0a", "UTF-16");
	CHECK_BYTES("n\0a\0m\0e\0", "UTF-16");
	CHECK_BYTES("\0n\0a\0m\0e", "UTF-16");
	CHECK_BYTES("memory = 64\n# a\0b\n", ":2: found a NUL byte");
	CHECK_BYTES("", NULL);
	check_path_refused("tests", CHAOS_ERROR_INVALID, "a directory");
	check_path_refused("tests/none.cfg", CHAOS_ERROR_NOT_FOUND, "No such file");
}

static void a_file_has_a_size_limit(UNUSED void **state)
{
	check_bytes(repeated("", "#", CONFIG_FILE_MAX, ""), CONFIG_FILE_MAX, NULL);
	check_bytes(repeated("", "#", CONFIG_FILE_MAX, "#"), CONFIG_FILE_MAX + 1, "256 KiB");
	check_path_refused("/dev/zero", CHAOS_ERROR_INVALID, "larger than 256 KiB");
}

static void a_pipe_is_read(UNUSED void **state)
{
	const char *text = repeated("", "#\n", 3000, "name = 'piped'");
	struct chaos_config *config;
	char path[32];
	int ends[2];

	assert_int_equal(pipe(ends), 0);
	assert_int_equal(write(ends[1], text, strlen(text)), strlen(text));
	close(ends[1]);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", ends[0]);
	config = chaos_config_load(path, NULL, NULL);
	assert_non_null(config);
	check_answer(config, "name=piped");
	chaos_config_free(config);
	close(ends[0]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(samples_give_their_answers),
		cmocka_unit_test(what_is_not_text_is_named),
		cmocka_unit_test(a_file_has_a_size_limit),
		cmocka_unit_test(a_pipe_is_read),
	};

	return cmocka_run_group_tests_name("config samples", tests, NULL, NULL);
}
