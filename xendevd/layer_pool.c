// SPDX-License-Identifier: BSD-2-Clause
/*
 * The pool that holds a layer and its forks. Its blocks and its table are in two files that have
 * no name, and so go with the last of those layers, unless those are to outlast the host.
 *
 * A pool is only as large as the part of its files that has been reserved, so the file system never
 * refuses it a write. The kernel tells us when it runs low, and holds writes back until it grows.
 * It could not wait for its table, which therefore always has room for whatever may come.
 */
#include <inttypes.h>
#include <linux/fs.h>
#include <sys/file.h>
#include <sys/param.h>

#include "base/sysfs.h"
#include "disk.h"

/* A pool starts with the least step, and grows by half once so little of it is free. */
#define LOW_WATER_BLOCKS 128ULL
#define STEP_LEAST (16 * MIB)
#define STEP_MOST (256 * MIB)
#define TABLE_SPARE MIB
/* The sizes of the two files, which are holes at first. The second is about the kernel's limit. */
#define DATA_MOST (8 * MIB * MIB)
#define TABLE_MOST (16000 * MIB)

/* A loop device does this with fallocate(), and it is the only way left to its file. */
static int reserve(int loop, uint64_t start, uint64_t size)
{
	errno = ENOSPC;
	if (!size || size > thin_free_bytes())
		return -1;
	return ioctl(loop, BLKZEROOUT, (uint64_t[]){ start, size });
}

struct new_file {
	uint64_t least, most; /* its size, as far as the file system allows */
	uint64_t shown; /* by its loop device, or 0 for all */
	uint64_t reserved;
	const struct hole_map *map; /* which comes after that size, or NULL */
	const char *part; /* of its name, if it gets one */
};

/* The lock keeps a recovery from setting up a pool that is in use. */
static int show_file(int file, uint64_t size, struct chaos_error *error)
{
	const struct loop_config config = { .fd = file,
					    .info.lo_sizelimit = size,
					    .info.lo_flags = LO_FLAGS_AUTOCLEAR,
					    .info.lo_file_name = LOOP_LABEL "disk" };

	if (flock(file, LOCK_EX | LOCK_NB))
		return error_errno(error, "cannot lock its layer");
	return loop_configure(&config, error);
}

/* A disk whose limits change is made a second time. */
static int name_file(int file, const char *path)
{
	unlink(path);
	return link_open_file(file, AT_FDCWD, path);
}

/* Return a loop device on it. */
static int attach_file(int folder, struct new_file plan, struct layer_place place,
		       struct chaos_error *error)
{
	cleanup_close int file = openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600),
			  loop = -1;

	while (file >= 0 && plan.most > plan.least && resize_file(file, plan.most))
		plan.most /= 2;
	if (file < 0 || (plan.most <= plan.least && resize_file(file, plan.least)) ||
	    (place.token && name_file(file, layer_file(place, plan.part).text)))
		return error_errno(error, "cannot make its layer in " LAYER_FOLDER);
	/* It only saves time, and without it the file has its former size. */
	if (plan.map &&
	    write_fully_at(file, plan.map, sizeof(*plan.map), MAX(plan.most, plan.least)))
		resize_file(file, MAX(plan.most, plan.least));
	loop = show_file(file, plan.shown, error);
	if (loop >= 0 && reserve(loop, 0, plan.reserved))
		return error_errno(error, "cannot reserve space for its layer in " LAYER_FOLDER);
	return take_fd(&loop);
}

/* A discard would give back what has been reserved. */
static struct mapper_target describe(dev_t table, dev_t data, uint64_t size, bool may_fill)
{
	struct mapper_target target = { .type = "thin-pool", .size = size };

	snprintf(target.text, sizeof(target.text), "%u:%u %u:%u %llu %llu 1 ignore_discard",
		 major(table), minor(table), major(data), minor(data), THIN_BLOCK / 512,
		 may_fill ? LOW_WATER_BLOCKS : 0);
	return target;
}

int layer_pool_make(int control, const char *name, uint64_t disk_size, const struct hole_map *map,
		    struct layer_place place, struct chaos_error *error)
{
	/* With one to spare, the pool of a disk that is written all over is not full. */
	uint64_t blocks = howmany(disk_size, THIN_BLOCK) + 1, whole = blocks * THIN_BLOCK;
	uint64_t table_size = MIN(
		THIN_TABLE_LEAST + roundup(blocks * THIN_TABLE_PER_BLOCK, THIN_BLOCK), TABLE_MOST);
	uint64_t size = MIN(whole, STEP_LEAST);
	cleanup_close int folder = folders_open_state(LAYER_FOLDER, error);
	cleanup_close int table = -1, data = -1, pool = -1;
	struct mapper_target target;

	if (folder >= 0)
		table = attach_file(folder,
				    (struct new_file){ table_size, TABLE_MOST, table_size,
						       table_size, NULL, LAYER_TABLE },
				    place, error);
	if (table >= 0)
		data = attach_file(folder,
				   (struct new_file){ whole, DATA_MOST, 0, size, map, LAYER_DATA },
				   place, error);
	if (data < 0)
		return -1;
	target = describe(device_number(table), device_number(data), size, size < whole);
	pool = mapper_create(control, name, &target);
	if (pool < 0 || mapper_send(control, name, "create_thin 0"))
		return error_errno(error, "cannot set up its layer (is dm-thin-pool loaded?)");
	return take_fd(&pool);
}

int layer_pool_recover(int control, struct layer_place place, struct chaos_error *error)
{
	cleanup_close int table_file =
		open(layer_file(place, LAYER_TABLE).text, O_RDWR | O_CLOEXEC);
	cleanup_close int data_file = open(layer_file(place, LAYER_DATA).text, O_RDWR | O_CLOEXEC);
	cleanup_close int table = -1, data = -1;
	struct mapper_target target;
	uint64_t table_size, size;
	struct short_text name;
	struct stat status;
	int pool;

	if (table_file < 0 || data_file < 0 || fstat(data_file, &status) ||
	    thin_pool_sizes(table_file, &table_size, &size))
		return error_errno(error, "cannot read its layer");
	name = short_text(LAYER_POOL_PREFIX "0-%ju", (uintmax_t)status.st_ino);
	pool = mapper_hold(control, name.text);
	if (pool >= 0)
		return pool;
	table = show_file(table_file, table_size, error);
	data = table < 0 ? -1 : show_file(data_file, 0, error);
	if (data < 0)
		return -1;
	target = describe(device_number(table), device_number(data), size, true);
	pool = mapper_create(control, name.text, &target);
	return pool < 0 ? error_errno(error, "cannot set up its layer") : pool;
}

/* The layers in a pool, which all have one size. */
struct members {
	uint64_t count, blocks;
};

static void count_member(const char *device, void *context)
{
	struct members *members = context;
	uint64_t sectors;

	members->count++;
	if (sysfs_number(&sectors, 10, "/sys/block/%s/size", device))
		members->blocks = MAX(members->blocks, howmany(sectors * 512, THIN_BLOCK));
}

static struct members count_members(const struct thin_pool *pool)
{
	struct members members = { 0 };

	folder_visit(
		AT_FDCWD,
		formatted("/sys/dev/block/%u:%u/holders", major(pool->number), minor(pool->number)),
		count_member, &members);
	return members;
}

/* Each member may come to have its own copy of what it now shares. A lone one has its room. */
static uint64_t table_needed(struct members members, const struct thin_usage *usage,
			     uint64_t pool_blocks)
{
	if (members.count < 2)
		return 0;
	return usage->table_used * THIN_TABLE_BLOCK + TABLE_SPARE +
	       members.count * MIN(members.blocks, pool_blocks) * THIN_TABLE_PER_BLOCK;
}

static int show(int loop, uint64_t size)
{
	struct loop_info64 info;

	if (ioctl(loop, LOOP_GET_STATUS64, &info))
		return -1;
	if (info.lo_sizelimit == size)
		return 0;
	info.lo_sizelimit = size;
	return ioctl(loop, LOOP_SET_STATUS64, &info);
}

/* The pool's next load takes all that the device shows, which a kill may have left too large. */
static int grow_table(const struct thin_pool *pool, const struct thin_usage *usage, uint64_t needed)
{
	cleanup_close int loop = block_open(pool->table, O_RDWR);
	uint64_t size = usage->table_total * THIN_TABLE_BLOCK;
	uint64_t wanted = MIN(roundup(needed + needed / 4, MIB), TABLE_MOST);

	if (loop < 0)
		return -1;
	/* Layers that run must be able to grow, and seldom come near what they may need. */
	if (MIN(needed, TABLE_MOST) <= size)
		return show(loop, size);
	errno = ENOSPC;
	if (wanted - size > thin_free_bytes() / 2 || show(loop, wanted))
		return -1;
	return reserve(loop, size, wanted - size);
}

static int grow_data(const struct thin_pool *pool, const struct thin_usage *usage,
		     struct members members, uint64_t *size)
{
	uint64_t useful = MAX(members.count * members.blocks, usage->used) + 3 * LOW_WATER_BLOCKS;
	uint64_t limit, step = MIN(MAX(*size / 2, STEP_LEAST), STEP_MOST);
	cleanup_close int data = block_open(pool->data, O_RDWR);

	if (data < 0 || ioctl(data, BLKGETSIZE64, &limit))
		return -1;
	limit = MIN(limit / THIN_BLOCK, useful) * THIN_BLOCK;
	if (*size >= limit)
		return 0;
	/* The last of the room is shared with the other pools. */
	step = MIN(MIN(step, limit - *size), thin_free_bytes() / 2) / THIN_BLOCK * THIN_BLOCK;
	if (reserve(data, *size, step))
		return -1;
	*size += step;
	return 0;
}

static bool has_less_free(const struct thin_usage *usage, uint64_t blocks)
{
	return usage->total - usage->used <= blocks;
}

bool layer_pool_is_low(int control, const char *name)
{
	struct thin_pool pool = { .control = control };
	struct thin_usage usage;

	snprintf(pool.name, sizeof(pool.name), "%s", name);
	return !thin_pool_usage(&pool, &usage) && has_less_free(&usage, LOW_WATER_BLOCKS);
}

/* Loading the pool again also has the kernel tell us the next time that it runs low. */
static int grow(const struct thin_pool *pool, struct members members, bool wants_blocks)
{
	struct mapper_target target;
	struct thin_usage usage;
	uint64_t size;

	/* The layers that have gone still have their blocks. If this fails, they only stay. */
	thin_pool_sweep(pool);
	if (thin_pool_usage(pool, &usage))
		return -1;
	size = usage.total * THIN_BLOCK;
	if ((wants_blocks && has_less_free(&usage, 2 * LOW_WATER_BLOCKS) &&
	     grow_data(pool, &usage, members, &size)) ||
	    grow_table(pool, &usage, table_needed(members, &usage, size / THIN_BLOCK)))
		return -1;
	target = describe(pool->table, pool->data, size, true);
	return mapper_load(pool->control, pool->name, &target);
}

int layer_pool_grow(const struct thin_pool *pool)
{
	return grow(pool, count_members(pool), true);
}

int layer_pool_admit(const struct thin_pool *pool)
{
	struct members members = count_members(pool);
	struct thin_usage usage;
	uint64_t needed;

	members.count++;
	if (thin_pool_usage(pool, &usage))
		return -1;
	needed = table_needed(members, &usage, usage.total);
	if (needed <= usage.table_total * THIN_TABLE_BLOCK)
		return 0;
	errno = EFBIG;
	if (needed > TABLE_MOST)
		return -1;
	return grow(pool, members, false);
}
