/* SPDX-License-Identifier: BSD-2-Clause */
/* Parsing of text that need not end in a NUL. */
#ifndef CORE_SPAN_H
#define CORE_SPAN_H

#include "core/base.h"

/* Print one with "%.*s", its length and its text. */
struct span {
	const char *text;
	int length;
};

static inline struct span span_of(const char *text)
{
	return (struct span){ text, (int)strlen(text) };
}

/* If the span starts with the prefix, take that off. */
bool span_take(struct span *span, const char *prefix);

bool span_is(struct span span, const char *text);
bool span_is_any_case(struct span span, const char *text);

static inline uint8_t lower_case(uint8_t c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Take off the digits of a decimal number. False if there are none, or it is above max. */
bool span_take_number(struct span *span, uint32_t max, uint32_t *number);

/* The same, for a span that holds nothing else. */
bool span_to_number(struct span span, uint32_t max, uint32_t *number);

/* Take off two hex digits. */
bool span_take_hex_byte(struct span *span, uint8_t *byte);

#endif /* CORE_SPAN_H */
