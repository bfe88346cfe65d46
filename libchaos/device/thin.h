/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What a layer is made of: a thin device of the device mapper, in a pool that it shares with its
 * forks. xendevd makes and grows both. Those that return an int give -1 with errno.
 */
#ifndef DEVICE_THIN_H
#define DEVICE_THIN_H

#include "base/mapper.h"
#include "base/vector.h"
#include "state/layer_folder.h"

/*
 * Names in the device mapper. A layer's has its domain's id, its disk's id and a UUID. It ends with
 * its guest's token if that has a folder.
 */
#define LAYER_PREFIX "chaos-layer-"
#define LAYER_USER_FORMAT LAYER_PREFIX "%u-%u-"
#define LAYER_POOL_PREFIX LAYER_PREFIX "pool-"
#define LAYER_KEPT_PREFIX LAYER_PREFIX "kept-" /* while its guest has no domain */
#define LAYER_KEPT_FORMAT LAYER_KEPT_PREFIX "%d-%s"

#define THIN_BLOCK (64 * 1024ULL)
#define THIN_TABLE_BLOCK 4096ULL
#define THIN_TABLE_LEAST (2 * MIB)
/* What a device's part of the pool's table may come to, for each block that it has written. */
#define THIN_TABLE_PER_BLOCK 80

/* Zero these two to start, and close them even after a failure. */
struct thin_pool {
	bool is_open;
	int control, fd;
	char name[DM_NAME_LEN];
	dev_t number, table, data;
};

struct thin {
	struct thin_pool pool;
	char name[DM_NAME_LEN];
	uint32_t id; /* in its pool */
	dev_t base; /* which has the blocks that it has not written, or 0 if those are zeros */
	uint64_t size;
};

int thin_pool_open(struct thin_pool *pool, const char *name);
void thin_pool_close(struct thin_pool *pool);
/* Keep `device` open meanwhile. It fails with ENOTBLK if that is no such layer. */
int thin_open(struct thin *thin, int device);
void thin_close(struct thin *thin);

#define cleanup_thin_pool cleanup(thin_pool_close)
#define cleanup_thin cleanup(thin_close)

/* In blocks of THIN_BLOCK, and of THIN_TABLE_BLOCK. */
struct thin_usage {
	uint64_t used, total;
	uint64_t table_used, table_total;
	uint64_t held_root; /* of the copy of its table that is being read, or 0 */
};

int thin_pool_usage(const struct thin_pool *pool, struct thin_usage *usage);
/* What LAYER_FOLDER can still take. What root alone may use is left to the host. */
uint64_t thin_free_bytes(void);

/*
 * Returns the id of a new snapshot of `from`. It is safe from a sweep while this pool is open, or
 * it has a device. A write that is under way may still reach it.
 */
int thin_snapshot(const struct thin_pool *pool, uint32_t from);
int thin_delete(const struct thin_pool *pool, uint32_t id);
/* Delete what nobody uses any more. */
int thin_pool_sweep(const struct thin_pool *pool);

/* Start a new epoch, and wait for the writes that began in earlier ones. */
int thin_begin_epoch(const struct thin *thin);

/* thin_table.c: reading the pool's table. */

struct thin_run {
	uint64_t first, count; /* in blocks */
};

/* Add the runs that were written in `*epoch` or later, in order, and make it the present one. */
int thin_list_written(const struct thin *thin, uint32_t *epoch, struct vector *runs);
/* Add a uint32_t for each id. */
int thin_pool_list(const struct thin_pool *pool, struct vector *ids);
/* The sizes, in bytes, that a pool which is not in use last had. `file` has its table. */
int thin_pool_sizes(int file, uint64_t *table, uint64_t *data);

#endif
