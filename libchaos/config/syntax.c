// SPDX-License-Identifier: BSD-2-Clause
/*
 * text    = { [ setting ] ( newline | ";" ) } [ setting ]
 * setting = key ( "=" | "+=" ) value
 * value   = string | number | "[" [ value { "," value } [ "," ] ] "]"
 *
 * A comment runs from "#" to the end of its line. Only a list may span lines.
 */
#include "config/syntax.h"

#include <string.h>

#include "base/text.h"
#include "config/ascii.h"
#include "config/faults.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

struct reader {
	const char *at;
	struct place place;
	struct chaos_error *error;
};

#define fail(reader, ...) error_invalid_at((reader)->error, (reader)->place, __VA_ARGS__)

static bool take(struct reader *reader, const char *token)
{
	if (*reader->at != *token || strncmp(reader->at, token, strlen(token)) != 0)
		return false;
	reader->at += strlen(token);
	return true;
}

static bool ends_line(char c)
{
	return !c || c == '\n' || c == '\r';
}

/* Skip blanks and a comment. Joining two files leaves a byte order mark in the middle. */
static void skip_blanks(struct reader *reader)
{
	do
		reader->at += strspn(reader->at, " \t\f");
	while (take(reader, NO_BREAK_SPACE) || take(reader, BYTE_ORDER_MARK));
	if (*reader->at == '#')
		reader->at += strcspn(reader->at, "\r\n");
}

static bool take_newline(struct reader *reader)
{
	if (!take(reader, "\n") && !take(reader, "\r\n") && !take(reader, "\r"))
		return false;
	if (reader->place.line)
		reader->place.line++;
	return true;
}

static void skip_lines(struct reader *reader)
{
	do
		skip_blanks(reader);
	while (take_newline(reader));
}

static int expected(struct reader *reader, const char *what, const char *key)
{
	size_t length = strcspn(reader->at, "\r\n");
	uint32_t character = 0;

	if (!length)
		return fail(reader, "expected %s%.64s, but the line ends", what, key);
	text_decode(reader->at, &character);
	if (character >= 0x2018 && character <= 0x201f)
		return fail(reader, "found the typographic quote %.3s: use a plain \" or '",
			    reader->at);
	return fail(reader, "expected %s%.64s, but found: %.*s", what, key,
		    length < 40 ? (int)length : 40, reader->at);
}

/* Decode the escape after a backslash. Returns its length, or 0 if there is no such escape. */
static size_t decode_escape(const char *text, unsigned int *byte)
{
	static const char letters[] = "\"'\\abfnrtv", meanings[] = "\"'\\\a\b\f\n\r\t\v";
	const char *letter = strchr(letters, *text);
	size_t length = 0;

	if (letter) {
		*byte = (unsigned char)meanings[letter - letters];
		return 1;
	}
	if (*text == 'x' && ascii_digit(text[1]) < 16 && ascii_digit(text[2]) < 16) {
		*byte = ascii_digit(text[1]) * 16 + ascii_digit(text[2]);
		return 3;
	}
	for (*byte = 0; length < 3 && ascii_digit(text[length]) < 8; length++)
		*byte = *byte * 8 + ascii_digit(text[length]);
	return *byte <= 0xff ? length : 0;
}

/* In place. No backslash is the text's last character unless it is itself escaped. */
static int unescape(struct reader *reader, char *text)
{
	char *out = text;

	while (*text) {
		unsigned int byte;
		size_t length;

		if (*text != '\\') {
			*out++ = *text++;
			continue;
		}
		length = decode_escape(++text, &byte);
		if (!length)
			return fail(reader, "unknown escape \\%.1s (write \\\\ for a backslash)",
				    text);
		if (!byte)
			return fail(reader, "a string cannot hold a NUL byte");
		*out++ = (char)byte;
		text += length;
	}
	*out = '\0';
	return 0;
}

bool syntax_is_utf8(const char *text)
{
	uint32_t character;
	size_t length = 1;

	while (*text && length) {
		length = (unsigned char)*text < 0x80 ? 1 : text_decode(text, &character);
		text += length;
	}
	return !*text;
}

static int read_string(struct reader *reader, struct setting *setting)
{
	const char quote = *reader->at, *start = reader->at + 1, *end;
	struct setting_value *value;

	for (end = start; *end != quote; end++) {
		if (*end == '\\')
			end++;
		if (ends_line(*end))
			return fail(reader, "the string for %.64s has no closing %c on its line",
				    setting->key, quote);
	}
	value = setting_add_value(setting, start, end - start, reader->place, reader->error);
	if (!value || unescape(reader, value->text))
		return -1;
	if (!syntax_is_utf8(value->text))
		return fail(reader, "the value of %.64s is not UTF-8: save the file as UTF-8",
			    setting->key);
	reader->at = end + 1;
	return 0;
}

/* Letters are taken too, for hexadecimal and for units. The key's owner checks them. */
static int read_number(struct reader *reader, struct setting *setting)
{
	const char *start = reader->at, *end = start;

	while (ascii_is_digit(*end) || ascii_is_letter(*end))
		end++;
	if (!ascii_is_digit(*start) || (*end && strchr("-.:/", *end)))
		return expected(reader, "a quoted string, a whole number or a list for ",
				setting->key);
	if (!setting_add_value(setting, start, end - start, reader->place, reader->error))
		return -1;
	reader->at = end;
	return 0;
}

static int read_value(struct reader *reader, struct setting *setting, unsigned int depth);

static int read_list(struct reader *reader, struct setting *setting, unsigned int depth)
{
	struct place opened = reader->place;
	bool may_go_on = true;

	if (depth > SYNTAX_DEPTH_MAX)
		return fail(reader, "lists are nested more than %d deep", SYNTAX_DEPTH_MAX);
	setting->is_list = true;
	setting->nested |= depth > 1;
	for (skip_lines(reader); !take(reader, "]"); skip_lines(reader)) {
		size_t word = syntax_key_length(reader->at);
		const char *after = reader->at + word;

		/* Some lines down, "key =" is the next setting and not an item. */
		if (!*reader->at || (word && reader->place.line != opened.line &&
				     after[strspn(after, " \t")] == '=' && *after != '='))
			return error_invalid_at(reader->error, opened,
						"the list for %.64s has no closing ]",
						setting->key);
		if (!may_go_on)
			return expected(reader, "\",\" or \"]\" in the list for ", setting->key);
		if (setting->count == SYNTAX_ITEMS_MAX)
			return fail(reader, "the list for %.64s has more than %d items",
				    setting->key, SYNTAX_ITEMS_MAX);
		if (read_value(reader, setting, depth))
			return -1;
		skip_lines(reader);
		may_go_on = take(reader, ",");
	}
	return 0;
}

static int read_value(struct reader *reader, struct setting *setting, unsigned int depth)
{
	if (take(reader, "["))
		return read_list(reader, setting, depth + 1);
	if (*reader->at == '"' || *reader->at == '\'')
		return read_string(reader, setting);
	return read_number(reader, setting);
}

/* Capitals and "-" are in no key, but reading them lets the message suggest the right one. */
size_t syntax_key_length(const char *text)
{
	const char *end = text;

	if (!ascii_is_letter(*text))
		return 0;
	while (ascii_is_letter(*end) || ascii_is_digit(*end) || (*end && strchr("_.-", *end)))
		end++;
	return end - text;
}

static int read_assignment(struct reader *reader, struct setting *setting)
{
	skip_blanks(reader);
	setting->appended = take(reader, "+=");
	if (!setting->appended && !take(reader, "="))
		return expected(reader, "\"=\" after ", setting->key);
	skip_blanks(reader);
	if (read_value(reader, setting, 0))
		return -1;
	skip_blanks(reader);
	if (!ends_line(*reader->at) && *reader->at != ';')
		return expected(reader, "a new line or \";\" after the value of ", setting->key);
	return 0;
}

/* Returns NULL after a fault. */
static struct setting *read_setting(struct reader *reader)
{
	size_t length = syntax_key_length(reader->at);
	struct setting *setting;

	if (!length) {
		expected(reader, "a setting such as key = \"value\"", "");
		return NULL;
	}
	setting = setting_new(reader->at, length, reader->place, reader->error);
	reader->at += length;
	if (setting && read_assignment(reader, setting))
		setting_free(take_pointer(setting));
	return setting;
}

/* Go to the next line that starts with "key =", and so past the rest of a list. */
static void skip_setting(struct reader *reader)
{
	const char *after;

	do {
		reader->at += strcspn(reader->at, "\r\n");
		skip_lines(reader);
		after = reader->at + syntax_key_length(reader->at);
	} while (*reader->at && (after == reader->at || after[strspn(after, " \t+")] != '='));
}

int syntax_read(struct settings *settings, const char *text, struct place start,
		struct chaos_error *error)
{
	struct reader reader = { .at = text, .place = start, .error = error };

	if (strnlen(text, SYNTAX_TEXT_MAX + 1) > SYNTAX_TEXT_MAX)
		return fail(&reader, "the text is larger than %d KiB", SYNTAX_TEXT_MAX / 1024);

	for (skip_lines(&reader); *reader.at; skip_lines(&reader)) {
		const struct reader before = reader;
		struct setting *setting;

		if (take(&reader, ";"))
			continue;
		setting = read_setting(&reader);
		if (setting ? settings_add(settings, setting, error) :
			      faults_note(settings->faults, before.at, error))
			return -1;
		if (!setting) {
			reader = before;
			skip_setting(&reader);
		}
	}
	return 0;
}
