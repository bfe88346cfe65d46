/* SPDX-License-Identifier: BSD-2-Clause */
/* Text that grows. Once memory has run out, its text is NULL and writing to it does nothing. */
#ifndef CONFIG_OUTPUT_H
#define CONFIG_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct output {
	char *text;
	size_t length, size;
	bool is_json; /* which has other escapes than xl.cfg */
};

struct output output_new(bool is_json);
void output_grow(struct output *out, size_t length);

static inline void output_bytes(struct output *out, const char *bytes, size_t length)
{
	if (out->text && out->length + length >= out->size)
		output_grow(out, length);
	if (!out->text)
		return;
	*(char *)mempcpy(out->text + out->length, bytes, length) = '\0';
	out->length += length;
}

static inline void output_text(struct output *out, const char *text)
{
	output_bytes(out, text, strlen(text));
}

void output_number(struct output *out, const char *prefix, uint32_t number);
/* As "2" or "2-5". */
void output_range(struct output *out, const char *prefix, uint32_t first, uint32_t last);
/* The prefix, and the value as it must stand between double quotes. Nothing for NULL or "". */
void output_escaped(struct output *out, const char *prefix, const char *value);
/* JSON's comma, unless an object or an array has just begun, and then `text`. */
void output_next(struct output *out, const char *text);

#endif
