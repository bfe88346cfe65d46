// SPDX-License-Identifier: BSD-2-Clause
/*
 * A layer is a thin device above its base, with a thin pool of its own in two files that have no
 * name. Their removal is asked for at once and put off until the last close, which frees them all.
 *
 * A pool is only as large as the part of its file that has been reserved, so the file system never
 * refuses it a write. The kernel tells us when it runs low, and holds writes back until it grows.
 */
#include <inttypes.h>
#include <linux/fs.h>
#include <poll.h>
#include <sys/param.h>
#include <sys/statvfs.h>

#include "base/uuid.h"
#include "disk.h"
#include "mapper.h"
#include "state/folders.h"
#include "workers.h"

#define LAYER_FOLDER STATE_FOLDER "/layers"
#define PREFIX "chaos-layer-"
#define USER_FORMAT PREFIX "%u-%u-"
#define POOL_PREFIX PREFIX "pool-"

#define BLOCK_BYTES (64 * 1024ULL)
/* A pool starts with the least step, and grows by half once so little of it is free. */
#define LOW_WATER_BLOCKS 128
#define STEP_LEAST (16 * MIB)
#define STEP_MOST (256 * MIB)
#define RETRY_MS 1000
/* The kernel's table of blocks has room for all of them from the start. */
#define METADATA_LEAST (2 * MIB)
#define METADATA_PER_BLOCK 80

struct device_number {
	char text[24];
};

static struct device_number number_of(int device)
{
	struct device_number number;
	struct stat status = { 0 };

	fstat(device, &status);
	snprintf(number.text, sizeof(number.text), "%u:%u", major(status.st_rdev),
		 minor(status.st_rdev));
	return number;
}

/* What root alone may use is left to the host. */
static uint64_t free_bytes(void)
{
	struct statvfs status;

	if (statvfs(LAYER_FOLDER, &status))
		return 0;
	/* ramfs, and a tmpfs without a limit, count no blocks. */
	return status.f_blocks ? status.f_bavail * status.f_frsize : UINT64_MAX;
}

/* A loop device does this with fallocate(), and it is the only way left to its file. */
static int reserve(int loop, uint64_t start, uint64_t size)
{
	errno = ENOSPC;
	return size && size <= free_bytes() ? ioctl(loop, BLKZEROOUT, (uint64_t[]){ start, size }) :
					      -1;
}

static int grow(int control, const char *name)
{
	cleanup_close int pool = mapper_hold(control, name), data = -1;
	struct mapper_target table = { .type = "thin-pool" };
	uint64_t limit, step;

	if (pool < 0 || mapper_read_table(control, name, &table))
		return -1;
	/* The parameters are "METADATA DATA ...". */
	data = block_open(block_parse_number(strchrnul(table.text, ' '), 10), O_RDWR);
	if (data < 0 || ioctl(data, BLKGETSIZE64, &limit))
		return -1;
	if (table.size >= limit)
		return 0;
	step = MIN(MAX(table.size / 2, STEP_LEAST), STEP_MOST);
	/* The last of the room is shared with the other layers. */
	step = MIN(MIN(step, limit - table.size), free_bytes() / 2) / BLOCK_BYTES * BLOCK_BYTES;
	if (reserve(data, table.size, step))
		return -1;
	table.size += step;
	return mapper_load(control, name, &table);
}

struct round {
	int control;
	bool has_failed, had_failed;
};

static void grow_if_low(const char *name, bool has_had_event, void *context)
{
	struct round *round = context;
	struct mapper_target status;
	uint64_t used, total;

	if (!has_had_event || strncmp(name, POOL_PREFIX, strlen(POOL_PREFIX)) != 0 ||
	    mapper_read_status(round->control, name, &status) ||
	    sscanf(status.text, "%*s %*s %" SCNu64 "/%" SCNu64, &used, &total) != 2 ||
	    total - used > LOW_WATER_BLOCKS)
		return;
	/* ENXIO means that it has gone. */
	if (!grow(round->control, name) || errno == ENXIO)
		return;
	if (!round->had_failed)
		service_log("domain %lu: cannot reserve more for its layer in " LAYER_FOLDER ": %m",
			    strtoul(name + strlen(POOL_PREFIX), NULL, 10));
	round->has_failed = true;
}

static void grow_for_ever(UNUSED struct job *job)
{
	struct round round = { .control = -1 };

	for (;;) {
		round.had_failed = round.has_failed;
		round.has_failed = false;
		if (round.control < 0)
			round.control = open(MAPPER_CONTROL, O_RDWR | O_CLOEXEC);
		if (mapper_list(round.control, grow_if_low, &round)) {
			round.has_failed = true;
			close_fd(&round.control);
		}
		poll(&(struct pollfd){ round.control, POLLIN, 0 }, 1,
		     round.has_failed ? RETRY_MS : -1);
	}
}

/* Its thread starts with the first layer, as it keeps the device mapper's module loaded. */
static struct workers grower = { .run = grow_for_ever, .most = 1 };
static struct job growing;

/* Return a loop device on a new file, of which the start is reserved. */
static int attach_file(int folder, uint64_t size, uint64_t reserved, struct chaos_error *error)
{
	cleanup_close int file = openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600),
			  loop = -1;
	char path[32];

	if (file < 0 || resize_file(file, size))
		return error_errno(error, "cannot make its layer in " LAYER_FOLDER);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", file);
	loop = loop_attach(path, true, error);
	if (loop >= 0 && reserve(loop, 0, reserved))
		return error_errno(error, "cannot reserve space for its layer in " LAYER_FOLDER);
	return take_fd(&loop);
}

static int make_pool(int control, const char *name, uint64_t disk_size, struct chaos_error *error)
{
	/* With one to spare, the pool of a disk that is written all over is not full. */
	uint64_t blocks = howmany(disk_size, BLOCK_BYTES) + 1;
	uint64_t metadata_size = METADATA_LEAST + roundup(blocks * METADATA_PER_BLOCK, BLOCK_BYTES);
	struct mapper_target target = { .type = "thin-pool",
					.size = MIN(blocks * BLOCK_BYTES, STEP_LEAST) };
	cleanup_close int folder = folders_open_state(LAYER_FOLDER, error);
	cleanup_close int metadata = -1, data = -1, pool = -1;

	if (folder >= 0)
		metadata = attach_file(folder, metadata_size, metadata_size, error);
	if (metadata >= 0)
		data = attach_file(folder, blocks * BLOCK_BYTES, target.size, error);
	if (data < 0)
		return -1;
	/* A discard would give back what has been reserved. */
	snprintf(target.text, sizeof(target.text), "%s %s %llu %d 1 ignore_discard",
		 number_of(metadata).text, number_of(data).text, BLOCK_BYTES / 512,
		 target.size < blocks * BLOCK_BYTES ? LOW_WATER_BLOCKS : 0);
	pool = mapper_create(control, name, &target);
	if (pool < 0 || mapper_send(control, name, "create_thin 0"))
		return error_errno(error, "cannot set up its layer (is dm-thin-pool loaded?)");
	return take_fd(&pool);
}

int layer_attach(const char *path, struct noxs_ioc_device user, struct chaos_error *error)
{
	cleanup_close int base = loop_attach(path, false, error), control = -1, pool = -1;
	struct mapper_target thin = { .type = "thin" };
	char name[DM_NAME_LEN], id[UUID_SIZE] = "";
	int layer;

	if (base < 0)
		return -1;
	if (ioctl(base, BLKGETSIZE64, &thin.size))
		return error_errno(error, "cannot find its size");
	control = mapper_open(error);
	if (control < 0)
		return -1;
	if (workers_submit(&grower, &growing))
		return error_errno(error, "cannot start a thread");
	/* The layer of an earlier domain with this id may not have gone yet. */
	uuid_random(id);
	snprintf(name, sizeof(name), POOL_PREFIX "%u-%s", user.domid, id);
	pool = make_pool(control, name, thin.size, error);
	if (pool < 0)
		return -1;
	snprintf(name, sizeof(name), USER_FORMAT "%s", user.domid, user.id, id);
	snprintf(thin.text, sizeof(thin.text), "%s 0 %s", number_of(pool).text,
		 number_of(base).text);
	layer = mapper_create(control, name, &thin);
	return layer < 0 ? error_errno(error, "cannot make a device for its layer") : layer;
}

bool layer_serves(struct noxs_ioc_device user, const char *physical_device)
{
	return block_is_mapped_as(block_parse_number(physical_device, 16),
				  formatted(USER_FORMAT, user.domid, user.id));
}

/* One that a guest uses has had its removal asked for already. */
static void take_over(const char *name, UNUSED bool has_had_event, void *control)
{
	if (!strncmp(name, LIMIT_PREFIX, strlen(LIMIT_PREFIX))) {
		limits_note_one();
		mapper_remove_at_last_close(*(int *)control, name);
	}
	if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
		return;
	mapper_remove_at_last_close(*(int *)control, name);
	if (workers_submit(&grower, &growing))
		service_log("cannot start the thread that grows the layers: %m");
}

void layers_start(void)
{
	cleanup_close int control = -1;

	workers_start(&grower, NULL);
	/* Opening the control device would load the module. */
	if (access("/sys/class/misc/device-mapper", F_OK))
		return;
	control = open(MAPPER_CONTROL, O_RDWR | O_CLOEXEC);
	if (control < 0 || mapper_list(control, take_over, &control))
		service_log("cannot list the layers: %m");
}
