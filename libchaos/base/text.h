/* SPDX-License-Identifier: BSD-2-Clause */
/* Telling text from bytes that a terminal or a log would act on. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/* The length of the well-formed UTF-8 character that starts `text`, or 0. */
size_t text_decode(const char *text, uint32_t *character);

/* Whether all of it is UTF-8 with no control character. */
bool text_is_printable(const char *text);

/*
 * Copy the whole characters that fit, with every byte that is not printable
 * written as \xNN. `size` is at least 1. Returns the copy's length.
 */
size_t text_escape(char *out, size_t size, const char *text);

#endif
