// SPDX-License-Identifier: BSD-2-Clause
#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define MESSAGE_SIZE sizeof(((struct chaos_error *)0)->message)

/* Write "FORMAT" or "FORMAT: TAIL". The tail holds the cause, so the head is what gets cut. */
__attribute__((format(printf, 3, 0))) static void
compose(struct chaos_error *error, const char *tail, const char *format, va_list arguments)
{
	char raw[MESSAGE_SIZE], head[MESSAGE_SIZE];
	size_t tail_length = tail ? strnlen(tail, MESSAGE_SIZE - 128) : 0;
	size_t length;

	vsnprintf(raw, sizeof(raw), format, arguments);
	length = text_escape(head, sizeof(head) - tail_length - 2, raw);
	if (tail) {
		head[length++] = ':';
		head[length++] = ' ';
		text_escape(head + length, tail_length + 1, tail);
	}
	memcpy(error->message, head, strlen(head) + 1);
}

void error_format(struct chaos_error *error, enum chaos_error_code code, const char *format, ...)
{
	va_list arguments;

	if (!error)
		return;
	error->code = code;
	va_start(arguments, format);
	compose(error, NULL, format, arguments);
	va_end(arguments);
}

static enum chaos_error_code code_of(int number)
{
	switch (number) {
	case ENOENT:
	case ESRCH:
		return CHAOS_ERROR_NOT_FOUND;
	case ENOMEM:
		return CHAOS_ERROR_NO_MEMORY;
	case ETIMEDOUT:
		return CHAOS_ERROR_TIMEOUT;
	case ERRNO_XENSTORED_SILENT:
	case ERRNO_XENSTORED_FORGOT:
	case ERRNO_XENBUS_DEAF:
	case ERRNO_XENBUS_UNWATCHED:
		return CHAOS_ERROR_UNAVAILABLE;
	default:
		return CHAOS_ERROR_SYSTEM;
	}
}

static const char *words_for(int number, char *buffer, size_t size)
{
	switch (number) {
	case ERRNO_XENSTORED_SILENT:
		return "xenstored does not answer";
	case ERRNO_XENSTORED_FORGOT:
		return "xenstored has restarted, and no longer knows the guest";
	case ERRNO_XENBUS_DEAF:
		return "Dom0's kernel did not see the device";
	case ERRNO_XENBUS_UNWATCHED:
		return "xenstored has restarted, so Dom0's kernel sees no new devices (reboot the host)";
	default:
		return strerror_r(number, buffer, size);
	}
}

void error_format_errno(struct chaos_error *error, const char *format, ...)
{
	int number = errno;
	va_list arguments;
	char buffer[128];

	if (!error)
		return;
	error->code = code_of(number);
	va_start(arguments, format);
	compose(error, words_for(number, buffer, sizeof(buffer)), format, arguments);
	va_end(arguments);
	errno = number;
}

void error_format_prefix(struct chaos_error *error, const char *format, ...)
{
	va_list arguments;

	if (!error)
		return;
	va_start(arguments, format);
	compose(error, error->message, format, arguments);
	va_end(arguments);
}

void *allocate(size_t size, struct chaos_error *error)
{
	void *memory = calloc(1, size);

	if (!memory)
		error_no_memory(error);
	return memory;
}
