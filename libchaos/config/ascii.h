/* SPDX-License-Identifier: BSD-2-Clause */
/* Character classes that, unlike those of ctype.h, do not change with the caller's locale. */
#ifndef CONFIG_ASCII_H
#define CONFIG_ASCII_H

#include <stdbool.h>

static inline bool ascii_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline char ascii_lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline bool ascii_is_letter(char c)
{
	return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

/* The value of a digit in any base up to 16, or 16 for another character. */
static inline unsigned int ascii_digit(char c)
{
	if (ascii_is_digit(c))
		return c - '0';
	c = ascii_lower(c);
	return c >= 'a' && c <= 'f' ? c - 'a' + 10 : 16;
}

#endif
