// SPDX-License-Identifier: BSD-2-Clause
/* Writing text, with the escapes of xl.cfg or of JSON. */
#include "config/resolve.h"

#define FIRST_SIZE 1024

struct output output_new(bool is_json)
{
	char *text = malloc(FIRST_SIZE);

	/* Nothing may follow. */
	if (text)
		*text = '\0';
	return (struct output){ text, 0, FIRST_SIZE, is_json };
}

void output_grow(struct output *out, size_t length)
{
	char *larger;

	out->size = (out->length + length) * 2;
	larger = realloc(out->text, out->size);
	if (!larger)
		free(out->text);
	out->text = larger;
}

void output_number(struct output *out, const char *prefix, uint32_t number)
{
	char digits[10], *end = digits + sizeof(digits), *first = end;

	do
		*--first = '0' + number % 10;
	while (number /= 10);
	output_text(out, prefix);
	output_bytes(out, first, end - first);
}

void output_range(struct output *out, const char *prefix, uint32_t first, uint32_t last)
{
	output_number(out, prefix, first);
	if (last > first)
		output_number(out, "-", last);
}

static bool needs_escape(unsigned char c)
{
	return c < ' ' || c == 0x7f || c == '"' || c == '\\';
}

static void output_escape(struct output *out, char c)
{
	static const char named[] = "\"\\\a\b\f\n\r\t\v", letters[] = "\"\\abfnrtv";
	const char *name = strchr(named, c);
	char escape[16];

	if (name && !(out->is_json && (c == '\a' || c == '\v')))
		snprintf(escape, sizeof(escape), "\\%c", letters[name - named]);
	else
		snprintf(escape, sizeof(escape), "\\%s%02x", out->is_json ? "u00" : "x", c);
	output_text(out, escape);
}

void output_escaped(struct output *out, const char *prefix, const char *value)
{
	if (value && *value)
		output_text(out, prefix);
	while (value && *value) {
		size_t plain = 0;

		while (!needs_escape(value[plain]))
			plain++;
		output_bytes(out, value, plain);
		value += plain;
		if (*value)
			output_escape(out, *value++);
	}
}

void output_next(struct output *out, const char *text)
{
	if (out->text && out->length && !strchr("{[:", out->text[out->length - 1]))
		output_text(out, ",");
	output_text(out, text);
}
