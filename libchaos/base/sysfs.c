// SPDX-License-Identifier: BSD-2-Clause
#include "base/sysfs.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"

bool sysfs_number(uint64_t *number, int base, const char *format, ...)
{
	char path[PATH_MAX], text[64];
	va_list arguments;
	bool found;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	found = read_line(text, sizeof(text), "%s", path);
	*number = strtoull(text, NULL, base);
	return found;
}

bool sysfs_exists(const char *format, ...)
{
	char path[PATH_MAX];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	return !access(path, F_OK);
}
