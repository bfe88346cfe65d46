// SPDX-License-Identifier: BSD-2-Clause
#include "core/ramdisk.h"

#include "core/platform.h"
#include "core/power.h"

/* No toolstack unpacks a ramdisk. */
static const struct {
	const char *magic;
	const char *name;
} compressors[] = {
	{ "\x1f\x8b\x08", "gzip" },
	{ "\3757zXZ", "xz" },
	{ "\x28\xb5\x2f\xfd", "zstd" },
	{ "BZh91AY&SY", "bzip2" },
};

static struct archive whole;
static size_t count;
static bool checked;

static void check(void)
{
	struct archive archive;
	struct span bytes;
	struct file file;

	if (checked)
		return;
	checked = true;
	bytes = platform_ramdisk();
	for (size_t i = 0; i < ARRAY_SIZE(compressors); i++)
		if (span_take(&bytes, compressors[i].magic))
			panic("ramdisk: it is compressed with %s: unpack it first",
			      compressors[i].name);
	archive = whole = (struct archive){ .bytes = bytes.text, .size = bytes.length };
	while (archive_next(&archive, &file))
		count++;
	if (archive.fault)
		panic("ramdisk: %s entry %s%sat byte %lu: %s", archive_format(&archive), file.path,
		      file.path[0] ? " " : "", archive.offset, archive.fault);
}

bool ramdisk_is_archive(void)
{
	check();
	return archive_format(&whole);
}

size_t ramdisk_count(void)
{
	check();
	return count;
}

bool ramdisk_next(size_t *cursor, struct file *file)
{
	struct archive archive;

	check();
	archive = whole;
	archive.offset = *cursor;
	if (!archive_next(&archive, file))
		return false;
	*cursor = archive.offset;
	return true;
}

bool ramdisk_find(const char *path, struct file *file)
{
	struct file candidate;
	bool found = false;

	for (size_t cursor = 0; ramdisk_next(&cursor, &candidate);) {
		if (!strcmp(candidate.path, path)) {
			*file = candidate;
			found = true;
		}
	}
	return found;
}

bool ramdisk_find_or_only(const char *path, struct file *file)
{
	size_t cursor = 0;

	return ramdisk_count() == 1 ? ramdisk_next(&cursor, file) : ramdisk_find(path, file);
}
