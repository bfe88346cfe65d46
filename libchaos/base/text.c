// SPDX-License-Identifier: BSD-2-Clause
#include "base/text.h"

#include <stdio.h>
#include <string.h>

size_t text_decode(const char *text, uint32_t *character)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	uint32_t value = bytes[0] & (0x7f >> length);

	if (bytes[0] < 0x80) {
		*character = bytes[0];
		return 1;
	}
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		value = value << 6 | (bytes[i] & 0x3f);
	}
	if (value < least[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
		return 0;
	*character = value;
	return length;
}

static size_t printable_length(const char *text)
{
	uint32_t character;
	size_t length = text_decode(text, &character);

	if (!length || character < ' ' || (character >= 0x7f && character < 0xa0))
		return 0;
	return length;
}

bool text_is_printable(const char *text)
{
	size_t length;

	while ((length = printable_length(text)))
		text += length;
	return !*text;
}

size_t text_escape(char *out, size_t size, const char *text)
{
	size_t used = 0;

	while (*text) {
		size_t length = printable_length(text);

		if (used + (length ? length : 4) >= size)
			break;
		if (length) {
			memcpy(out + used, text, length);
			used += length;
			text += length;
		} else {
			used += snprintf(out + used, 5, "\\x%02x", (unsigned char)*text++);
		}
	}
	out[used] = '\0';
	return used;
}
