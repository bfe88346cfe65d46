// SPDX-License-Identifier: BSD-2-Clause
/* A disk may have partitions, either may be LVM's, and any of those may hold a file system. */
#include "format/volumes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/cleanup.h"
#include "base/error.h"
#include "base/system.h"

#define SECTOR 512
/* It has the superblock of each file system below. */
#define HEAD_SIZE (128 * 1024UL)
#define PARTITIONS_MAX 128
#define LVM_TEXT_MAX (64 * 1024UL)

struct search {
	int fd;
	struct bodies *bodies;
};

/* False unless it is all inside. */
static bool fetch(const struct search *search, struct extent volume, uint64_t at, void *bytes,
		  size_t size)
{
	return at <= volume.size && size <= volume.size - at &&
	       read_fully(search->fd, bytes, size, volume.start + at) == (ssize_t)size;
}

static uint64_t little(const uint8_t *bytes, size_t size)
{
	uint64_t number = 0;

	while (size--)
		number = number << 8 | bytes[size];
	return number;
}

static uint64_t big(const uint8_t *bytes, size_t size)
{
	return __builtin_bswap64(little(bytes, size)) >> (64 - 8 * size);
}

/* As much of that as lies inside. */
static struct extent part_of(struct extent volume, uint64_t at, uint64_t size)
{
	at = MIN(at, volume.size);
	return (struct extent){ volume.start + at, MIN(size, volume.size - at) };
}

static void add_body(const struct search *search, struct extent volume, uint64_t from, uint64_t to)
{
	struct bodies *bodies = search->bodies;

	from = MAX(from, HEAD_SIZE);
	if (from < MIN(to, volume.size) && bodies->count < BODIES_MAX)
		bodies->extents[bodies->count++] = part_of(volume, from, to - from);
}

/* ext2, ext3 and ext4 count each mount that can write, and note a journal's recovery. */
static void find_ext(const struct search *search, struct extent volume)
{
	const uint32_t is_only_a_journal = 0x8, has_64_bits = 0x80;
	uint8_t super[1024];
	uint64_t features, blocks;

	if (!fetch(search, volume, 1024, super, sizeof(super)) || little(super + 56, 2) != 0xef53)
		return;
	features = little(super + 96, 4);
	blocks = little(super + 4, 4) | (features & has_64_bits ? little(super + 336, 4) << 32 : 0);
	if (!(features & is_only_a_journal) && little(super + 24, 4) <= 6)
		add_body(search, volume, 0, blocks << (10 + super[24]));
}

/* XFS writes to its log, which is no part of its body. One on another device would not show. */
static void find_xfs(const struct search *search, struct extent volume)
{
	uint64_t block_size, log_block, group, log;
	uint8_t super[SECTOR];

	if (!fetch(search, volume, 0, super, sizeof(super)) || memcmp(super, "XFSB", 4) != 0)
		return;
	block_size = big(super + 4, 4);
	log_block = big(super + 48, 8);
	if (!log_block || super[124] > 32)
		return;
	group = log_block >> super[124];
	log = (group * big(super + 84, 4) + log_block - (group << super[124])) * block_size;
	add_body(search, volume, 0, log);
	add_body(search, volume, log + big(super + 96, 4) * block_size,
		 big(super + 8, 8) * block_size);
}

/* btrfs counts each commit. */
static void find_btrfs(const struct search *search, struct extent volume)
{
	uint8_t super[SECTOR];

	if (fetch(search, volume, 65536, super, sizeof(super)) &&
	    !memcmp(super + 64, "_BHRfS_M", 8))
		add_body(search, volume, 0, little(super + 209, 8));
}

/* With the marks of two, one is stale, and either could be. */
static void find_file_system(const struct search *search, struct extent volume)
{
	static void (*const finders[])(const struct search *, struct extent) = { find_ext, find_xfs,
										 find_btrfs };
	size_t first = search->bodies->count, kinds = 0;

	for (size_t i = 0; i < COUNT_OF(finders); i++) {
		size_t before = search->bodies->count;

		finders[i](search, volume);
		kinds += search->bodies->count > before;
	}
	if (kinds > 1)
		search->bodies->count = first;
}

/* The text that describes a physical volume's group, or NULL. Its extents start at `data`. */
static char *read_lvm_text(const struct search *search, struct extent volume, uint64_t *data)
{
	uint8_t label[SECTOR], area[SECTOR];
	cleanup_free char *text = NULL;
	uint64_t area_at, size;

	/* With one area for data, the first for the text comes 32 bytes later. */
	if (!fetch(search, volume, SECTOR, label, SECTOR) || memcmp(label, "LABELONE", 8) != 0 ||
	    little(label + 20, 4) != 32 || little(label + 88, 8))
		return NULL;
	*data = little(label + 72, 8);
	area_at = little(label + 104, 8);
	if (!fetch(search, volume, area_at, area, SECTOR) || memcmp(area + 5, "LVM2", 4) != 0)
		return NULL;
	size = little(area + 48, 8);
	/* It may also wrap around the end of its area. */
	if (size > LVM_TEXT_MAX || little(area + 40, 8) + size > little(area + 32, 8))
		return NULL;
	text = allocate(size + 1, NULL);
	if (!text || !fetch(search, volume, area_at + little(area + 40, 8), text, size))
		return NULL;
	return take_pointer(text);
}

/* The number after the next `key` in the text, which moves on to there. Past the last it is NULL.
 */
static uint64_t next_number(const char **text, const char *key)
{
	*text = *text ? strstr(*text, key) : NULL;
	return *text ? strtoull(*text + strlen(key), NULL, 10) : 0;
}

/* In a thin pool or a stripe, a superblock is not followed by its own body. */
static bool is_one_linear_volume_group(const char *text)
{
	static const char type[] = "\ntype = ",
			  linear[] = "\ntype = \"striped\"\nstripe_count = 1\n";

	for (const char *at = strstr(text, type); at; at = strstr(at + 1, type))
		if (strncmp(at, linear, strlen(linear)) != 0)
			return false;
	return !strstr(text, "\npv1 {");
}

/* Only the first segment of each logical volume is looked at. */
static void find_in_lvm(const struct search *search, struct extent volume, uint64_t data,
			const char *text)
{
	uint64_t unit = next_number(&text, "\nextent_size = ") * SECTOR;

	if (!text || !is_one_linear_volume_group(text))
		return;
	for (int i = 0; i < BODIES_MAX; i++) {
		uint64_t count = next_number(&text, "\nstart_extent = 0\nextent_count = ");
		uint64_t first = next_number(&text, "\n\"pv0\", ");

		if (text)
			find_file_system(search,
					 part_of(volume, data + first * unit, count * unit));
	}
}

static void find_in_volume(const struct search *search, struct extent volume)
{
	uint64_t data = 0;
	cleanup_free char *text = read_lvm_text(search, volume, &data);

	if (text)
		find_in_lvm(search, volume, data, text);
	else
		find_file_system(search, volume);
}

static void find_in_gpt(const struct search *search, struct extent disk)
{
	uint8_t header[SECTOR], entry[48];

	if (!fetch(search, disk, SECTOR, header, SECTOR) || memcmp(header, "EFI PART", 8) != 0)
		return;
	for (uint64_t i = 0; i < MIN(little(header + 80, 4), PARTITIONS_MAX); i++) {
		uint64_t at = little(header + 72, 8) * SECTOR + i * little(header + 84, 4);

		if (fetch(search, disk, at, entry, sizeof(entry)) && little(entry, 8))
			find_in_volume(search,
				       part_of(disk, little(entry + 32, 8) * SECTOR,
					       (little(entry + 40, 8) + 1 - little(entry + 32, 8)) *
						       SECTOR));
	}
}

/* The partition that an entry of a PC's table describes, by sectors from `base`. */
static struct extent partition_of(struct extent base, const uint8_t *entry)
{
	return part_of(base, little(entry + 8, 4) * SECTOR,
		       entry[4] ? little(entry + 12, 4) * SECTOR : 0);
}

static bool read_table(const struct search *search, struct extent volume, uint8_t entries[4][16])
{
	uint8_t sector[SECTOR];

	if (!fetch(search, volume, 0, sector, SECTOR) || little(sector + 510, 2) != 0xaa55)
		return false;
	memcpy(entries, sector + 446, 4UL * 16);
	return true;
}

/* Each table has one logical partition, and the place of the next table. */
static void find_in_extended(const struct search *search, struct extent extended)
{
	struct extent link = extended;
	uint8_t entries[4][16];

	for (int i = 0; i < PARTITIONS_MAX && read_table(search, link, entries); i++) {
		find_in_volume(search, partition_of(link, entries[0]));
		link = partition_of(extended, entries[1]);
	}
}

/* False if the disk has none. */
static bool find_in_partitions(const struct search *search, struct extent disk)
{
	uint8_t entries[4][16];
	bool has_any = false;

	if (!read_table(search, disk, entries))
		return false;
	for (int i = 0; i < 4; i++) {
		struct extent partition = partition_of(disk, entries[i]);
		uint8_t type = entries[i][4];

		has_any |= partition.size != 0;
		if (type == 0xee)
			find_in_gpt(search, disk);
		else if (type == 0x05 || type == 0x0f || type == 0x85)
			find_in_extended(search, partition);
		else
			find_in_volume(search, partition);
	}
	return has_any;
}

static int by_start(const void *left, const void *right)
{
	const struct extent *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

void volumes_find_bodies(int fd, uint64_t size, struct bodies *bodies)
{
	const struct search search = { fd, bodies };
	const struct extent disk = { 0, size }, *extents = bodies->extents;

	bodies->count = 0;
	if (!find_in_partitions(&search, disk))
		find_in_volume(&search, disk);
	qsort(bodies->extents, bodies->count, sizeof(*extents), by_start);
	/* Then one would hide the other's superblock. */
	for (size_t i = 1; i < bodies->count; i++)
		if (extents[i].start < extents[i - 1].start + extents[i - 1].size)
			bodies->count = 0;
}
