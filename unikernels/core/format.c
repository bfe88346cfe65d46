// SPDX-License-Identifier: BSD-2-Clause
#include "core/format.h"

struct buffer_sink {
	struct sink sink;
	char *at;
	char *last;
};

static void put_text(struct sink *sink, const char *text, size_t limit)
{
	for (size_t i = 0; i < limit && text[i]; i++)
		sink->put(sink, text[i]);
}

static void put_number(struct sink *sink, uint64_t value, unsigned int base, int width)
{
	char digits[20];
	int count = 0;

	do {
		digits[count++] = "0123456789abcdef"[value % base];
		value /= base;
	} while (value);
	for (; width > count; width--)
		sink->put(sink, '0');
	while (count)
		sink->put(sink, digits[--count]);
}

static void put_signed(struct sink *sink, int64_t value, int width)
{
	if (value < 0)
		sink->put(sink, '-');
	put_number(sink, value < 0 ? -(uint64_t)value : (uint64_t)value, 10, width - (value < 0));
}

/* Take the conversion that follows a '%', and return its last character's address. */
static const char *convert(struct sink *sink, const char *at, va_list *arguments)
{
	size_t limit = SIZE_MAX;
	int width = 0;
	bool wide;

	while (*at >= '0' && *at <= '9')
		width = width * 10 + *at++ - '0';
	if (at[0] == '.' && at[1] == '*') {
		limit = va_arg(*arguments, int);
		at += 2;
	}
	wide = *at == 'l';
	at += wide;

	if (*at == 's')
		put_text(sink, va_arg(*arguments, const char *), limit);
	else if (*at == 'd')
		put_signed(sink, wide ? va_arg(*arguments, long) : va_arg(*arguments, int), width);
	else if (*at == 'u' || *at == 'x')
		put_number(sink, wide ? va_arg(*arguments, uint64_t) : va_arg(*arguments, uint32_t),
			   *at == 'u' ? 10 : 16, width);
	else
		sink->put(sink, *at);
	return at;
}

void format_to_sink(struct sink *sink, const char *format, va_list *arguments)
{
	for (const char *at = format; *at; at++) {
		if (*at == '%')
			at = convert(sink, at + 1, arguments);
		else
			sink->put(sink, *at);
	}
}

static void put_in_buffer(struct sink *sink, char c)
{
	struct buffer_sink *buffer = container_of(sink, struct buffer_sink, sink);

	if (buffer->at < buffer->last)
		*buffer->at++ = c;
}

size_t format_vtext(char *buffer, size_t size, const char *format, va_list *arguments)
{
	struct buffer_sink sink = { { put_in_buffer }, buffer, buffer + size - 1 };

	format_to_sink(&sink.sink, format, arguments);
	*sink.at = '\0';
	return sink.at - buffer;
}

size_t format_text(char *buffer, size_t size, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	size = format_vtext(buffer, size, format, &arguments);
	va_end(arguments);
	return size;
}
