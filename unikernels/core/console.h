/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Output to Xen's console ring. When the ring is full, a writer waits a bounded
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

#endif /* CORE_CONSOLE_H */
