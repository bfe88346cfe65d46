/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Xen's console ring. When its output side is full, a writer waits a bounded
 * time for the reader. After that, output is dropped until there is room again.
 */
#ifndef CORE_CONSOLE_H
#define CORE_CONSOLE_H

#include "core/format.h"

void console_write(const char *bytes, size_t size);

/* These add a newline, and notify the reader once. */
__printf_like(1, 2) void console_line(const char *format, ...);
void console_vline(const char *format, va_list *arguments);

/* Wait, for a bounded time, until the reader has taken everything. */
void console_drain(void);

/* Take up to size bytes of input, without waiting, and return how many. */
size_t console_read(char *bytes, size_t size);

/* The handler runs from event_dispatch() for as long as there is input to take. */
void console_listen(void (*handler)(void));

/* In a new domain, find the new ring. */
void console_resume(void);

#endif /* CORE_CONSOLE_H */
