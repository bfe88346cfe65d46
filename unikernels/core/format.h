/* SPDX-License-Identifier: BSD-2-Clause */
/* A small printf: %s and %.*s, and %d, %u and %x with an optional zero-padded width and l. */
#ifndef CORE_FORMAT_H
#define CORE_FORMAT_H

#include <stdarg.h>

#include "core/base.h"

struct sink {
	void (*put)(struct sink *sink, char c);
};

void format_to_sink(struct sink *sink, const char *format, va_list *arguments);

/* Write at most size bytes, of which the last is a NUL, and return the length written. */
__printf_like(3, 4) size_t format_text(char *buffer, size_t size, const char *format, ...);
size_t format_vtext(char *buffer, size_t size, const char *format, va_list *arguments);

#endif /* CORE_FORMAT_H */
