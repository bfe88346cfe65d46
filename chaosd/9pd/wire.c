// SPDX-License-Identifier: BSD-2-Clause
#include "wire.h"

#include <string.h>

void *wire_skip(struct wire *wire, size_t size)
{
	uint8_t *start = wire->at;

	if (size > wire->left) {
		wire->has_overrun = true;
		return NULL;
	}
	wire->at += size;
	wire->left -= size;
	return start;
}

uint64_t wire_take(struct wire *wire, size_t size)
{
	const void *bytes = wire_skip(wire, size);
	uint64_t number = 0;

	if (bytes)
		memcpy(&number, bytes, size);
	return number;
}

const char *wire_take_text(struct wire *wire)
{
	size_t length = wire_take(wire, 2);
	char *text = wire_skip(wire, length);

	if (wire->has_overrun)
		return "";
	/* Over the last byte of its length. */
	memmove(text - 1, text, length);
	(text - 1)[length] = '\0';
	return text - 1;
}

void wire_put_bytes(struct wire *wire, const void *bytes, size_t size)
{
	void *room = wire_skip(wire, size);

	if (room)
		memcpy(room, bytes, size);
}

void wire_put(struct wire *wire, size_t size, uint64_t number)
{
	wire_put_bytes(wire, &number, size);
}

void wire_put_text(struct wire *wire, const char *text)
{
	wire_put(wire, 2, strlen(text));
	wire_put_bytes(wire, text, strlen(text));
}
