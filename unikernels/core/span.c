// SPDX-License-Identifier: BSD-2-Clause
#include "core/span.h"

static void advance(struct span *span, int count)
{
	span->text += count;
	span->length -= count;
}

bool span_take(struct span *span, const char *prefix)
{
	int at;

	for (at = 0; prefix[at]; at++)
		if (at == span->length || span->text[at] != prefix[at])
			return false;
	advance(span, at);
	return true;
}

bool span_is(struct span span, const char *text)
{
	return span_take(&span, text) && !span.length;
}

bool span_is_any_case(struct span span, const char *text)
{
	for (int at = 0; at < span.length; at++)
		if (!text[at] || lower_case(span.text[at]) != lower_case(text[at]))
			return false;
	return !text[span.length];
}

bool span_take_number(struct span *span, uint32_t max, uint32_t *number)
{
	uint64_t value = 0;
	int at;

	for (at = 0; at < span->length && span->text[at] >= '0' && span->text[at] <= '9'; at++) {
		value = value * 10 + span->text[at] - '0';
		if (value > max)
			return false;
	}
	advance(span, at);
	*number = value;
	return at;
}

bool span_to_number(struct span span, uint32_t max, uint32_t *number)
{
	return span_take_number(&span, max, number) && !span.length;
}

static int hex_digit(char c)
{
	if (c >= '0' && c <= '9')
		return c - '0';
	if (c >= 'a' && c <= 'f')
		return c - 'a' + 10;
	if (c >= 'A' && c <= 'F')
		return c - 'A' + 10;
	return -1;
}

bool span_take_hex_byte(struct span *span, uint8_t *byte)
{
	int high, low;

	if (span->length < 2)
		return false;
	high = hex_digit(span->text[0]);
	low = hex_digit(span->text[1]);
	if (high < 0 || low < 0)
		return false;
	*byte = high << 4 | low;
	advance(span, 2);
	return true;
}
