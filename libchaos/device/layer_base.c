// SPDX-License-Identifier: BSD-2-Clause
#include "device/layer_base.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/block.h"
#include "base/sysfs.h"

#define STRETCH (64 * MIB)

static uint64_t part_size(uint64_t size)
{
	return roundup(howmany(size, sizeof(struct hole_map) * NBBY), THIN_BLOCK);
}

void hole_map_make(struct hole_map *map, int file, uint64_t size)
{
	const uint64_t part = part_size(size);

	memset(map->bits, 0xff, sizeof(map->bits));
	for (uint64_t at = 0; (at = sparse_skip_hole(file, at, size)) < size;) {
		off_t hole = lseek(file, at, SEEK_HOLE);
		uint64_t end = hole < 0 ? size : MIN(MAX((uint64_t)hole, at + 1), size);

		for (at -= at % part; at < end; at += part)
			clrbit(map->bits, at / part);
	}
}

static int open_by_name(dev_t loop)
{
	char name[NAME_MAX + 1], path[PATH_MAX];
	cleanup_close int pin = -1;
	struct stat status;

	if (!block_name(loop, name) &&
	    read_line(path, sizeof(path), "/sys/block/%s/loop/backing_file", name))
		pin = open(path, O_PATH | O_CLOEXEC);
	if (pin < 0 || fstat(pin, &status) || loop_has_file(name, &status) <= 0)
		return -1;
	return reopen(pin, O_RDONLY);
}

/* Without one, it seems to have no holes. */
static void read_map(struct hole_map *map, const struct thin_pool *pool)
{
	cleanup_close int data = block_open(pool->data, O_RDONLY);
	off_t size = data < 0 ? 0 : lseek(data, 0, SEEK_END);

	if (size % THIN_BLOCK != sizeof(*map) ||
	    read_fully(data, map, sizeof(*map), size - sizeof(*map)) != sizeof(*map))
		*map = (struct hole_map){ 0 };
}

int layer_base_open(struct layer_base *base, const struct private_disk *private, int image)
{
	*base = (struct layer_base){ .fd = image, .size = private->size };
	if (image >= 0 || !private->base)
		return 0;
	base->fd = open_by_name(private->base);
	if (base->fd >= 0)
		return 0;
	if (private->has_layer)
		read_map(&base->map, &private->layer.pool);
	base->fd = block_open(private->base, O_RDONLY);
	return base->fd < 0 ? -1 : 0;
}

bool layer_base_next(const struct layer_base *base, uint64_t *at, uint64_t *end)
{
	const uint64_t part = part_size(base->size);

	if (base->fd < 0 || *at >= base->size)
		return false;
	*at = sparse_skip_hole(base->fd, *at, base->size);
	while (*at < base->size && isset(base->map.bits, *at / part))
		*at += part - *at % part;
	*end = *at;
	while (*end < base->size && *end < *at + STRETCH && isclr(base->map.bits, *end / part))
		*end += part - *end % part;
	*end = MIN(MIN(*end, *at + STRETCH), base->size);
	return *at < base->size;
}
