// SPDX-License-Identifier: BSD-2-Clause
#include "base/uuid.h"

#include "base/system.h"

static const uint8_t places[UUID_BYTES] = { 0,	2,  4,	6,  9,	11, 14, 16,
					    19, 21, 24, 26, 28, 30, 32, 34 };

int uuid_random(char text[UUID_SIZE])
{
	uint8_t bytes[UUID_BYTES];

	if (random_bytes(bytes, sizeof(bytes)))
		return -1;
	bytes[6] = 0x40 | (bytes[6] & 0x0f); /* version 4 */
	bytes[8] = 0x80 | (bytes[8] & 0x3f);
	uuid_to_text(text, bytes);
	return 0;
}

void uuid_to_text(char text[UUID_SIZE], const uint8_t bytes[UUID_BYTES])
{
	static const char digits[] = "0123456789abcdef";

	text[8] = text[13] = text[18] = text[23] = '-';
	text[UUID_SIZE - 1] = '\0';
	for (int i = 0; i < UUID_BYTES; i++) {
		text[places[i]] = digits[bytes[i] >> 4];
		text[places[i] + 1] = digits[bytes[i] & 0x0f];
	}
}

static int digit_value(char digit)
{
	return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

void uuid_to_bytes(uint8_t bytes[UUID_BYTES], const char text[UUID_SIZE])
{
	for (int i = 0; i < UUID_BYTES; i++)
		bytes[i] = digit_value(text[places[i]]) * 16 + digit_value(text[places[i] + 1]);
}
