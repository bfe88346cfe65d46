// SPDX-License-Identifier: BSD-2-Clause
#include <json-c/json.h>
#include <sys/param.h>

#include "base/text.h"
#include "outcome.h"

#define REPLACEMENT "\xef\xbf\xbd"

/* The length of the well-formed UTF-8 character that starts `bytes`, or 0. */
static size_t character_size(const char *bytes, size_t left)
{
	char text[5] = "";
	uint32_t character;

	return text_decode(memcpy(text, bytes, MIN(left, sizeof(text) - 1)), &character);
}

/* Each byte that is not UTF-8 becomes U+FFFD. */
static json_object *new_text(const char *bytes, size_t size, bool *is_exact)
{
	cleanup_free char *text = allocate(size * strlen(REPLACEMENT) + 1, NULL);
	char *end = text;

	if (!text)
		return NULL;
	for (size_t at = 0; at < size;) {
		size_t length = character_size(bytes + at, size - at);

		end = length ? mempcpy(end, bytes + at, length) : stpcpy(end, REPLACEMENT);
		at += length ? length : 1;
	}
	*is_exact = (size_t)(end - text) == size;
	return json_object_new_string_len(text, end - text);
}

static json_object *new_base64(const char *bytes, size_t size)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	cleanup_free char *text = allocate(size / 3 * 4 + 4, NULL);
	char *end = text;

	if (!text)
		return NULL;
	for (size_t at = 0; at < size; at += 3) {
		uint32_t group = 0;

		for (size_t i = at; i < at + 3; i++)
			group = group << 8 | (i < size ? (uint8_t)bytes[i] : 0);
		for (size_t i = 0; i < 4; i++)
			*end++ = at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=';
	}
	return json_object_new_string_len(text, end - text);
}

/* These two fail on a NULL object, and `add` on a NULL value, which mean that memory ran out. */
static bool add_null(json_object *object, const char *key)
{
	return object && !json_object_object_add(object, key, NULL);
}

static bool add(json_object *object, const char *key, json_object *value)
{
	if (object && value && !json_object_object_add(object, key, value))
		return true;
	json_object_put(value);
	return false;
}

/* JSON allows DEL and the C1 controls in a string, but a terminal acts on them. */
static char *escape_controls(const char *json)
{
	char *line = NULL;
	size_t size;
	FILE *out = open_memstream(&line, &size);
	bool failed;

	if (!out)
		return NULL;
	for (const uint8_t *at = (const uint8_t *)json; *at; at++) {
		if (*at == 0xc2 && at[1] < 0xa0)
			fprintf(out, "\\u%04x", *++at);
		else if (*at == 0x7f)
			fputs("\\u007f", out);
		else
			putc_unlocked(*at, out);
	}
	failed = putc('\n', out) == EOF || ferror(out);
	if (fclose(out) || failed) {
		free(line);
		return NULL;
	}
	return line;
}

static char *finish(json_object *object, bool is_whole)
{
	const int style = JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
	const char *json = is_whole ? json_object_to_json_string_ext(object, style) : NULL;
	char *line = json ? escape_controls(json) : NULL;

	json_object_put(object);
	return line;
}

char *outcome_json(const struct outcome *outcome)
{
	json_object *object = json_object_new_object();
	bool is_exact = true, is_whole;

	is_whole =
		add(object, "output", new_text(outcome->output, outcome->output_size, &is_exact));
	if (!is_exact)
		is_whole &= add(object, "output_base64",
				new_base64(outcome->output, outcome->output_size));
	is_whole &= outcome->exit_status == NO_EXIT_STATUS ?
			    add_null(object, "exit_status") :
			    add(object, "exit_status", json_object_new_int(outcome->exit_status));
	is_whole &= outcome->limit ? add(object, "limit", json_object_new_string(outcome->limit)) :
				     add_null(object, "limit");
	is_whole &= add(object, "crashed", json_object_new_boolean(outcome->crashed));
	is_whole &= add(object, "time_us", json_object_new_uint64(outcome->time_us));
	return finish(object, is_whole);
}

char *error_json(const char *message)
{
	json_object *object = json_object_new_object();
	bool is_exact;

	return finish(object, add(object, "error", new_text(message, strlen(message), &is_exact)));
}
