// SPDX-License-Identifier: BSD-2-Clause
/* The names of a guest's disks. */
#include <limits.h>

#include "config/resolve.h"

#define XVD_DISKS (1 << 20)
#define XVD_PARTITIONS 256

static int xvd_number(uint64_t disk, uint64_t partition)
{
	if (disk >= XVD_DISKS || partition >= XVD_PARTITIONS)
		return -1;
	if (disk < 16 && partition < 16)
		return 202 * 256 + disk * 16 + partition;
	return (1 << 28) + disk * XVD_PARTITIONS + partition;
}

/* The prefix, then letters that count "a" to "z", "aa" and so on, then perhaps a partition. */
static bool read_lettered(const char *name, const char *prefix, uint64_t *disk, uint64_t *partition)
{
	uint64_t ordinal = 0;

	if (strncmp(name, prefix, strlen(prefix)) != 0)
		return false;
	for (name += strlen(prefix); *name >= 'a' && *name <= 'z' && ordinal <= XVD_DISKS; name++)
		ordinal = ordinal * 26 + (*name - 'a' + 1);
	if (!ordinal || *name == '0')
		return false;
	*disk = ordinal - 1;
	value_digits(&name, 10, partition);
	return !*name;
}

static bool read_numbered(const char *name, uint64_t *disk, uint64_t *partition)
{
	*partition = 0;
	if (*name++ != 'd')
		return false;
	if (!value_digits(&name, 10, disk))
		return false;
	if (*name == 'p' && name[1]) {
		name++;
		value_digits(&name, 10, partition);
	}
	return !*name;
}

int vdev_number(const char *name)
{
	uint64_t disk, partition;
	uint32_t number;

	if (read_lettered(name, "xvd", &disk, &partition) || read_numbered(name, &disk, &partition))
		return xvd_number(disk, partition);
	if (read_lettered(name, "sd", &disk, &partition) && disk < 16 && partition < 16)
		return 8 * 256 + disk * 16 + partition;
	if (read_lettered(name, "hd", &disk, &partition) && disk < 4 && partition < 64)
		return (disk < 2 ? 3 : 22) * 256 + disk % 2 * 64 + partition;
	return value_number("vdev", name, 0, INT_MAX, &number, NULL) ? -1 : (int)number;
}
