// SPDX-License-Identifier: BSD-2-Clause
#include "name.h"

#define TOO_LONG "the name is longer than 255 bytes"

size_t name_size(const uint8_t *name)
{
	const uint8_t *at = name;

	while (*at)
		at = name_parent(at);
	return at + 1 - name;
}

/* No label's length is a letter, so lengths can be folded with the rest. */
bool name_equals(const uint8_t *left, const uint8_t *right)
{
	for (size_t i = 0, size = name_size(left); i < size; i++)
		if (lower_case(left[i]) != lower_case(right[i]))
			return false;
	return true;
}

uint32_t name_hash(const uint8_t *name)
{
	uint32_t hash = 0;

	for (size_t i = 0, size = name_size(name); i < size; i++)
		hash = hash * 31 + lower_case(name[i]);
	return hash;
}

bool name_is_in(const uint8_t *name, const uint8_t *ancestor)
{
	const uint8_t *end = name + name_size(name);
	ptrdiff_t size = name_size(ancestor);

	while (end - name > size)
		name = name_parent(name);
	return name_equals(name, ancestor);
}

bool name_take_character(struct span *text, uint8_t *byte)
{
	struct span digits;
	uint32_t value;

	if (span_take(text, "\\")) {
		if (!text->length)
			return false;
		if (text->text[0] >= '0' && text->text[0] <= '9') {
			digits = (struct span){ text->text, 3 };
			if (text->length < 3 || !span_to_number(digits, UINT8_MAX, &value))
				return false;
			*byte = value;
			*text = (struct span){ text->text + 3, text->length - 3 };
			return true;
		}
	}
	*byte = *text->text++;
	text->length--;
	return true;
}

const char *name_parse(struct span text, const uint8_t *origin, uint8_t name[NAME_SIZE])
{
	bool is_absolute = span_is(text, ".");
	size_t size = 0;

	if (!text.length)
		return "the name is empty";
	if (is_absolute || span_is(text, "@"))
		text.length = 0;
	while (text.length) {
		size_t start = size++;

		while (text.length && text.text[0] != '.') {
			if (size >= NAME_SIZE - 1)
				return TOO_LONG;
			if (!name_take_character(&text, &name[size++]))
				return "bad escape";
		}
		if (size - start == 1)
			return "the name has an empty label";
		if (size - start - 1 > NAME_MAX_LABEL)
			return "a label is longer than 63 bytes";
		name[start] = size - start - 1;
		is_absolute = span_take(&text, ".");
	}
	if (is_absolute)
		origin = (const uint8_t *)"";
	if (!origin)
		return "a relative name needs $ORIGIN, or zone=NAME on the command line";
	if (size + name_size(origin) > NAME_SIZE)
		return TOO_LONG;
	memcpy(name + size, origin, name_size(origin));
	return NULL;
}
