// SPDX-License-Identifier: BSD-2-Clause
/*
 * Only a pool's table says which blocks a layer has written, and when. The kernel holds a copy of
 * it still for one reader at a time. It is made of B-trees, and only the kernel writes it.
 */
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>

#include "base/block.h"
#include "device/thin.h"

#define TURN_MS 20000
/* Other pools wait to grow meanwhile. */
#define SWEEP_TURN_MS 1000
#define MAGIC 27022010
#define DEPTH_MAX 16
#define INNER_NODE 1
/* A block's value has its place in the pool above its epoch. */
#define EPOCH_MASK 0xffffff

/* Its first block, in words of 8 bytes. */
enum {
	MAGIC_AT = 4,
	DATA_BLOCKS_AT = 8,
	TABLE_BLOCKS_AT = 24,
	BLOCKS_ROOT_AT = 40, /* for each id, the root of a tree with a value for each block */
	DEVICES_ROOT_AT, /* for each id, a struct details */
};

struct details {
	uint64_t blocks, transaction;
	uint32_t first_epoch, epoch;
};

/* Room for `most` keys follows, and then the values. Those of an inner node are nodes. */
struct node {
	uint32_t checksum, flags;
	uint64_t number;
	uint32_t count, most, value_size, padding;
	uint64_t keys[];
};

struct table {
	const struct thin_pool *pool;
	int fd;
	bool is_locked;
	uint64_t blocks_root, devices_root;
};

struct walk {
	uint32_t value_size;
	int (*visit)(void *context, uint64_t key, const void *value);
	void *context;
};

static int damaged(void)
{
	errno = EBADMSG;
	return -1;
}

/* The kernel writes past the device's cache. The caller frees the block. */
static void *read_block(const struct table *table, uint64_t number)
{
	void *block = aligned_alloc(THIN_TABLE_BLOCK, THIN_TABLE_BLOCK);

	errno = block ? EBADMSG : ENOMEM;
	if (block && read_fully(table->fd, block, THIN_TABLE_BLOCK, number * THIN_TABLE_BLOCK) ==
			     THIN_TABLE_BLOCK)
		return block;
	free(block);
	return NULL;
}

static int walk_tree(const struct table *table, uint64_t root, int depth, const struct walk *walk)
{
	cleanup_free struct node *node = read_block(table, root);
	const char *value;
	bool is_inner;

	if (!node)
		return -1;
	is_inner = node->flags & INNER_NODE;
	if (depth > DEPTH_MAX || node->number != root || node->count > node->most ||
	    node->value_size != (is_inner ? sizeof(root) : walk->value_size) ||
	    sizeof(*node) + node->most * (sizeof(root) + node->value_size) > THIN_TABLE_BLOCK)
		return damaged();
	value = (const char *)&node->keys[node->most];
	for (uint32_t i = 0; i < node->count; i++, value += node->value_size)
		if (is_inner ? walk_tree(table, *(const uint64_t *)value, depth + 1, walk) :
			       walk->visit(walk->context, node->keys[i], value))
			return -1;
	return 0;
}

static int let_go(const struct thin_pool *pool)
{
	return mapper_send(pool->control, pool->name, "release_metadata_snap");
}

static int table_open(struct table *table, int limit_ms)
{
	struct patience patience = { .limit_ms = limit_ms };
	const struct thin_pool *pool = table->pool;
	cleanup_free uint64_t *first = NULL;
	struct thin_usage usage;

	while (flock(pool->fd, LOCK_EX | LOCK_NB))
		if (errno != EWOULDBLOCK || patience_nap(&patience))
			return -1;
	/* The last reader may have been killed. */
	table->is_locked = true;
	if (thin_pool_usage(pool, &usage) || (usage.held_root && let_go(pool)) ||
	    mapper_send(pool->control, pool->name, "reserve_metadata_snap") ||
	    thin_pool_usage(pool, &usage))
		return -1;
	table->fd = block_open(pool->table, O_RDONLY | O_DIRECT);
	first = table->fd < 0 ? NULL : read_block(table, usage.held_root);
	if (!first)
		return -1;
	table->blocks_root = first[BLOCKS_ROOT_AT];
	table->devices_root = first[DEVICES_ROOT_AT];
	return usage.held_root && first[MAGIC_AT] == MAGIC ? 0 : damaged();
}

static void table_close(struct table *table)
{
	int cause = errno;

	close_fd(&table->fd);
	if (table->is_locked) {
		let_go(table->pool);
		flock(table->pool->fd, LOCK_UN);
	}
	errno = cause;
}

struct search {
	uint64_t key;
	void *value;
	uint32_t size;
	bool is_found;
};

static int copy_if_sought(void *context, uint64_t key, const void *value)
{
	struct search *search = context;

	if (key == search->key) {
		memcpy(search->value, value, search->size);
		search->is_found = true;
	}
	return 0;
}

static int look_up(const struct table *table, uint64_t root, uint64_t key, void *value,
		   uint32_t size)
{
	struct search search = { key, value, size, false };

	if (walk_tree(table, root, 0, &(struct walk){ size, copy_if_sought, &search }))
		return -1;
	return search.is_found ? 0 : damaged();
}

struct listing {
	uint32_t epoch;
	struct vector *runs;
};

static int add_if_recent(void *context, uint64_t block, const void *value)
{
	const struct listing *listing = context;
	struct vector *runs = listing->runs;
	struct thin_run *last =
		runs->count ? (struct thin_run *)runs->items + runs->count - 1 : NULL;

	if ((*(const uint64_t *)value & EPOCH_MASK) < listing->epoch)
		return 0;
	if (!last || last->first + last->count != block)
		return vector_add(runs, &(struct thin_run){ block, 1 }, sizeof(*last));
	last->count++;
	return 0;
}

int thin_list_written(const struct thin *thin, uint32_t *epoch, struct vector *runs)
{
	cleanup(table_close) struct table table = { .pool = &thin->pool, .fd = -1 };
	struct listing listing = { *epoch, runs };
	struct details details;
	uint64_t root;

	if (table_open(&table, TURN_MS) ||
	    look_up(&table, table.devices_root, thin->id, &details, sizeof(details)) ||
	    look_up(&table, table.blocks_root, thin->id, &root, sizeof(root)))
		return -1;
	*epoch = details.epoch;
	return walk_tree(&table, root, 0, &(struct walk){ sizeof(root), add_if_recent, &listing });
}

static int add_id(void *ids, uint64_t id, const void *details)
{
	(void)details;
	return vector_add(ids, &(uint32_t){ id }, sizeof(uint32_t));
}

int thin_pool_list(const struct thin_pool *pool, struct vector *ids)
{
	cleanup(table_close) struct table table = { .pool = pool, .fd = -1 };

	if (table_open(&table, SWEEP_TURN_MS))
		return -1;
	return walk_tree(&table, table.devices_root, 0,
			 &(struct walk){ sizeof(struct details), add_id, ids });
}

int thin_pool_sizes(int file, uint64_t *table, uint64_t *data)
{
	cleanup_free uint64_t *first = read_block(&(struct table){ .fd = file }, 0);

	if (!first || first[MAGIC_AT] != MAGIC)
		return damaged();
	*table = first[TABLE_BLOCKS_AT] * THIN_TABLE_BLOCK;
	*data = first[DATA_BLOCKS_AT] * THIN_BLOCK;
	return 0;
}
