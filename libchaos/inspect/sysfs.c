// SPDX-License-Identifier: BSD-2-Clause
#include "inspect/sysfs.h"

#include <fcntl.h>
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
	ssize_t length;
	int fd;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	length = fd < 0 ? -1 : read(fd, text, sizeof(text) - 1);
	close_fd(&fd);
	text[length > 0 ? length : 0] = '\0';
	*number = strtoull(text, NULL, base);
	return length > 0;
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
