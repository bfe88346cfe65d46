// SPDX-License-Identifier: BSD-2-Clause
#include "report.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

int report(const char *format, ...)
{
	char text[1200], line[4 * sizeof(text)], *end = line;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	*end = '\0';
	for (const unsigned char *at = (unsigned char *)text; *at; at++)
		end += iscntrl(*at) ? sprintf(end, "\\x%02x", *at) : sprintf(end, "%c", *at);
	fprintf(stderr, PROGRAM ": %s\n", line);
	return -1;
}
