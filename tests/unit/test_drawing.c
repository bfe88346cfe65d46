// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a guest that makes a terminal do more than draw, or that cannot draw. */
#include "../../chaos/drawing.h"
#include "base/text.h"
#include "unit.h"

#include <regex.h>

/* The input goes in `piece` bytes at a time. The caller frees the result. */
static char *drawn(const char *bytes, size_t size, size_t piece)
{
	struct drawing drawing = { 0 };
	char *text = NULL;
	size_t length;
	FILE *out = open_memstream(&text, &length);

	for (size_t at = 0; at < size; at += piece)
		drawing_write(&drawing, out, bytes + at, piece < size - at ? piece : size - at);
	drawing_finish(&drawing, out);
	fclose(out);
	assert_int_equal(strlen(text), length);
	return text;
}

static void check(const char *bytes, const char *want)
{
	char *text = drawn(bytes, strlen(bytes), 1);

	assert_string_equal(text, want);
	free(text);
}

static void drawing_passes(void **state UNUSED)
{
	static const char *const samples[] = {
		"grüß\t测试 🙂\r\nab\b\b\a\r",
		"\33[1;31mred\33[m \33[38:2::1:2:3m \33(B\17",
		"\33[H\33[2J\33[12;40H\33[3A\33[K\33[2P\33[1;24r\0337\0338\33M\33[?25l\33[?25h",
	};

	for (size_t i = 0; i < sizeof(samples) / sizeof(*samples); i++)
		check(samples[i], samples[i]);
}

static void all_else_is_shown(void **state UNUSED)
{
	check("\33]0;title\33\\", "\\x1b]0;title\\x1b\\");
	check("\33]52;c;aGk=\a", "\\x1b]52;c;aGk=\a");
	check("\33P$q\"p\33_x\33c\33Z\5", "\\x1bP$q\"p\\x1b_x\\x1bc\\x1bZ\\x05");
	check("\33[6n\33[c\33[21t\33[5i", "\\x1b[6n\\x1b[c\\x1b[21t\\x1b[5i");
	check("\33[?1000h\33[?25;1000h\33[03J", "\\x1b[?1000h\\x1b[?25;1000h\\x1b[03J");
	check("\33[?4m\33[>4;2m\33[?u\33[1;1;1;1;1T",
	      "\\x1b[?4m\\x1b[>4;2m\\x1b[?u\\x1b[1;1;1;1;1T");
	check("\2336n \302\2336n", "\\x9b6n \\xc2\\x9b6n");
}

static void a_broken_sequence_is_shown_and_hides_nothing(void **state UNUSED)
{
	char bytes[200] = "\33[", want[sizeof(bytes) + 3] = "\\x1b";

	check("\33[6\rn\33\33[m\33[1", "\\x1b[6\rn\\x1b\33[m\\x1b[1");
	check("\xe2\x82\33[m\33[ü", "\\xe2\\x82\33[m\\x1b[ü");
	memset(bytes + 2, '1', sizeof(bytes) - 4);
	bytes[sizeof(bytes) - 2] = 'm';
	memcpy(want + 4, bytes + 1, sizeof(bytes) - 1);
	check(bytes, want);
}

static void a_prompt_is_not_littered(void **state UNUSED)
{
	check("\33[?2004h$ ls\r\n\33[?2004l\33[?1h\33=\33[3J", "$ ls\r\n");
}

/* Blank out what may reach a terminal, so that only text should be left. */
static void blank_out_drawing(char *text, const regex_t *drawing)
{
	regmatch_t match;

	while (!regexec(drawing, text, 1, &match, 0))
		memset(text + match.rm_so, ' ', match.rm_eo - match.rm_so);
}

static void any_bytes_only_draw_however_they_are_cut(void **state UNUSED)
{
	static const char alphabet[] = "\33\33\33[[[]6;?mnHcP\r\x9b\xc2\xa0";
	unsigned int seed = 5;
	regex_t drawing;

	assert_int_equal(regcomp(&drawing, "\r|\33\\[[6;]*[mH]|\33\\[6*P", REG_EXTENDED), 0);
	for (int round = 0; round < 20000; round++) {
		char bytes[12], *whole, *pieces;

		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = alphabet[rand_r(&seed) % sizeof(alphabet)];
		whole = drawn(bytes, sizeof(bytes), sizeof(bytes));
		pieces = drawn(bytes, sizeof(bytes), 1 + round % 5);
		assert_string_equal(whole, pieces);
		blank_out_drawing(whole, &drawing);
		assert_true(text_is_printable(whole));
		free(whole);
		free(pieces);
	}
	regfree(&drawing);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(drawing_passes),
		cmocka_unit_test(all_else_is_shown),
		cmocka_unit_test(a_broken_sequence_is_shown_and_hides_nothing),
		cmocka_unit_test(a_prompt_is_not_littered),
		cmocka_unit_test(any_bytes_only_draw_however_they_are_cut),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
