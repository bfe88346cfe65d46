// SPDX-License-Identifier: BSD-2-Clause
#include "base/block.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/system.h"

#define FOLDER "/sys/dev/block/%u:%u"

dev_t block_parse_number(const char *text, int base)
{
	char *end;
	unsigned int high = strtoul(text, &end, base);

	return *end == ':' ? makedev(high, strtoul(end + 1, NULL, base)) : 0;
}

int block_name(dev_t device, char name[NAME_MAX + 1])
{
	char link[PATH_MAX] = "";

	if (readlink(formatted(FOLDER, major(device), minor(device)), link, sizeof(link) - 1) < 0)
		return -1;
	snprintf(name, NAME_MAX + 1, "%s", basename(link));
	return 0;
}

int block_open(dev_t device, int flags)
{
	char name[NAME_MAX + 1];

	if (block_name(device, name))
		return -1;
	/* As in "etherd!e0.0". */
	for (char *at = name; (at = strchr(at, '!'));)
		*at = '/';
	return open(formatted("/dev/%s", name), flags | O_CLOEXEC);
}

bool block_is_being_written(dev_t device)
{
	char counts[64], *writes;

	if (!read_line(counts, sizeof(counts), FOLDER "/inflight", major(device), minor(device)))
		return false;
	writes = strrchr(counts, ' ');
	return writes && strtoul(writes, NULL, 10);
}
