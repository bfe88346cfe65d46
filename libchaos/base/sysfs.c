// SPDX-License-Identifier: BSD-2-Clause
#include "base/sysfs.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"

bool sysfs_number(uint64_t *number, int base, const char *format, ...)
{
	char path[PATH_MAX], text[64];
	bool found;

	FORMAT_ARGUMENTS(path, format);
	found = read_line(text, sizeof(text), "%s", path);
	*number = strtoull(text, NULL, base);
	return found;
}

bool sysfs_exists(const char *format, ...)
{
	char path[PATH_MAX];

	FORMAT_ARGUMENTS(path, format);
	return !access(path, F_OK);
}
