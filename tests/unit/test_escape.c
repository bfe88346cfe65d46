// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a control character that reaches a terminal, or text that does not. */
#include "../../chaos/escape.h"
#include "base/error.h"
#include "base/text.h"
#include "unit.h"

#include <errno.h>

/* The input goes in `piece` bytes at a time. The caller frees the result. */
static char *escaped(const char *bytes, size_t size, size_t piece)
{
	struct escaper escaper = { 0 };
	char *text = NULL;
	size_t length;
	FILE *out = open_memstream(&text, &length);

	for (size_t at = 0; at < size; at += piece)
		escape_write(&escaper, out, bytes + at, piece < size - at ? piece : size - at);
	escape_finish(&escaper, out);
	fclose(out);
	return text;
}

static void check(const char *bytes, const char *want)
{
	char *text = escaped(bytes, strlen(bytes), 1);

	assert_string_equal(text, want);
	free(text);
}

static void logs_keep_text_and_show_the_rest(void **state UNUSED)
{
	check("grüß\t测试 🙂\n", "grüß\t测试 🙂\n");
	check("one\r\ntwo\rthree\r", "one\ntwo\\x0dthree\\x0d");
	check("\33[2J\x7f", "\\x1b[2J\\x7f");
	check("\xc2\x9b", "\\xc2\\x9b");
	check("\xc0\xaf \xed\xa0\x80 \xe2\x82", "\\xc0\\xaf \\xed\\xa0\\x80 \\xe2\\x82");
}

static void any_bytes_come_out_printable_however_they_are_cut(void **state UNUSED)
{
	static const char alphabet[] = "a\r\33\x80\x9b\xa0\xbf\xc2\xe0\xed\xf0\xf4\xff\x90";
	unsigned int seed = 3;

	for (int round = 0; round < 20000; round++) {
		char bytes[10], *whole, *pieces;

		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = alphabet[rand_r(&seed) % sizeof(alphabet)];
		whole = escaped(bytes, sizeof(bytes), sizeof(bytes));
		pieces = escaped(bytes, sizeof(bytes), 1 + round % 4);
		assert_true(text_is_printable(whole));
		assert_string_equal(whole, pieces);
		free(whole);
		free(pieces);
	}
}

static void json_has_no_raw_control_character(void **state UNUSED)
{
	char text[64] = "";
	FILE *out = fmemopen(text, sizeof(text), "w");

	escape_json(out, "\"\xc2\x9b\x7f\xc2\xa9\"");
	fclose(out);
	assert_string_equal(text, "\"\\u009b\\u007f©\"");
}

static void messages_are_one_line_that_keeps_its_cause(void **state UNUSED)
{
	struct chaos_error error;
	char path[3000] = "";

	error_set(&error, CHAOS_ERROR_INVALID, "bad \"%s\"", "a\nb\xff");
	error_prefix(&error, "%s", "wéb");
	assert_string_equal(error.message, "wéb: bad \"a\\x0ab\\xff\"");

	memset(path, '\33', sizeof(path) - 1);
	errno = ENOENT;
	error_errno(&error, "cannot open %s", path);
	assert_int_equal(error.code, CHAOS_ERROR_NOT_FOUND);
	assert_true(text_is_printable(error.message));
	assert_non_null(strstr(error.message, "\\x1b: No such file or directory"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(logs_keep_text_and_show_the_rest),
		cmocka_unit_test(any_bytes_come_out_printable_however_they_are_cut),
		cmocka_unit_test(json_has_no_raw_control_character),
		cmocka_unit_test(messages_are_one_line_that_keeps_its_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
