// SPDX-License-Identifier: BSD-2-Clause
/*
 * No device is ever left suspended here, as a kill would then stall a guest. Whoever has a use for
 * a snapshot without a device locks the byte at its id in the pool's node, which ends with a kill.
 */
#include "device/thin.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>

#include "base/block.h"

#define ID_MASK 0xffffff
#define ID_TRIES 100
#define GROWTH_MS 5000

static const char *next_word(const char *text)
{
	text = strchrnul(text, ' ');
	return text + !!*text;
}

int thin_pool_open(struct thin_pool *pool, const char *name)
{
	struct mapper_target table;
	struct stat status;

	*pool = (struct thin_pool){ .is_open = true, .fd = -1 };
	snprintf(pool->name, sizeof(pool->name), "%s", name);
	pool->control = open(MAPPER_CONTROL, O_RDWR | O_CLOEXEC);
	if (pool->control >= 0)
		pool->fd = mapper_hold(pool->control, name);
	if (pool->fd < 0 || fstat(pool->fd, &status) ||
	    mapper_read_table(pool->control, name, &table))
		return -1;
	pool->number = status.st_rdev;
	pool->table = block_parse_number(table.text, 10);
	pool->data = block_parse_number(next_word(table.text), 10);
	return 0;
}

void thin_pool_close(struct thin_pool *pool)
{
	if (!pool->is_open)
		return;
	close_fd(&pool->fd);
	close_fd(&pool->control);
	pool->is_open = false;
}

static int read_name(char name[DM_NAME_LEN], dev_t device, const char *start)
{
	if (read_line(name, DM_NAME_LEN, "/sys/dev/block/%u:%u/dm/name", major(device),
		      minor(device)) &&
	    !strncmp(name, start, strlen(start)))
		return 0;
	errno = ENOTBLK;
	return -1;
}

int thin_open(struct thin *thin, int device)
{
	cleanup_close int control = -1;
	struct mapper_target table;
	char pool[DM_NAME_LEN];
	struct stat status;

	if (fstat(device, &status) || read_name(thin->name, status.st_rdev, LAYER_PREFIX))
		return -1;
	control = open(MAPPER_CONTROL, O_RDWR | O_CLOEXEC);
	/* The parameters are "POOL ID [BASE]". */
	if (control < 0 || mapper_read_table(control, thin->name, &table) ||
	    read_name(pool, block_parse_number(table.text, 10), LAYER_POOL_PREFIX))
		return -1;
	thin->id = strtoul(next_word(table.text), NULL, 10);
	thin->base = block_parse_number(next_word(next_word(table.text)), 10);
	thin->size = table.size;
	return thin_pool_open(&thin->pool, pool);
}

void thin_close(struct thin *thin)
{
	thin_pool_close(&thin->pool);
}

int thin_pool_usage(const struct thin_pool *pool, struct thin_usage *usage)
{
	struct mapper_target status;

	*usage = (struct thin_usage){ 0 };
	if (mapper_read_status(pool->control, pool->name, &status))
		return -1;
	/* The last is "-" if there is none, and a pool that has failed has only a word. */
	if (sscanf(status.text, "%*s %" SCNu64 "/%" SCNu64 " %" SCNu64 "/%" SCNu64 " %" SCNu64,
		   &usage->table_used, &usage->table_total, &usage->used, &usage->total,
		   &usage->held_root) >= 4)
		return 0;
	errno = EIO;
	return -1;
}

uint64_t thin_free_bytes(void)
{
	struct statvfs status;

	if (statvfs(LAYER_FOLDER, &status))
		return 0;
	/* ramfs, and a tmpfs without a limit, count no blocks. */
	return status.f_blocks ? status.f_bavail * status.f_frsize : UINT64_MAX;
}

static struct flock lock_on(uint32_t id, short type)
{
	return (struct flock){ .l_type = type, .l_start = id, .l_len = 1 };
}

int thin_snapshot(const struct thin_pool *pool, uint32_t from)
{
	for (int try = 0; try < ID_TRIES; try++) {
		struct flock lock;
		uint32_t id;

		if (random_bytes(&id, sizeof(id)))
			return -1;
		id &= ID_MASK;
		lock = lock_on(id, F_RDLCK);
		if (fcntl(pool->fd, F_OFD_SETLK, &lock))
			return -1;
		if (!mapper_send(pool->control, pool->name,
				 formatted("create_snap %u %u", id, from)))
			return (int)id;
		if (errno != EEXIST)
			break;
	}
	return -1;
}

int thin_delete(const struct thin_pool *pool, uint32_t id)
{
	return mapper_send(pool->control, pool->name, formatted("delete %u", id));
}

/* The kernel would refuse these too, but it logs each. */
struct listing {
	int control;
	struct vector ids;
};

static void note_active(const char *device, void *context)
{
	struct listing *active = context;
	struct mapper_target table;
	char name[DM_NAME_LEN];

	if (read_line(name, sizeof(name), "/sys/block/%s/dm/name", device) &&
	    !mapper_read_table(active->control, name, &table))
		vector_add(&active->ids, &(uint32_t){ strtoul(next_word(table.text), NULL, 10) },
			   sizeof(uint32_t));
}

static bool is_in_use(const struct thin_pool *pool, const struct vector *active, uint32_t id)
{
	struct flock lock = lock_on(id, F_WRLCK);

	for (size_t i = 0; i < active->count; i++)
		if (((const uint32_t *)active->items)[i] == id)
			return true;
	return fcntl(pool->fd, F_OFD_GETLK, &lock) || lock.l_type != F_UNLCK;
}

int thin_pool_sweep(const struct thin_pool *pool)
{
	struct listing active = { .control = pool->control };
	cleanup_vector struct vector ids = { 0 };

	if (thin_pool_list(pool, &ids))
		return -1;
	folder_visit(
		AT_FDCWD,
		formatted("/sys/dev/block/%u:%u/holders", major(pool->number), minor(pool->number)),
		note_active, &active);
	for (size_t i = 0; i < ids.count; i++)
		if (!is_in_use(pool, &active.ids, ((const uint32_t *)ids.items)[i]))
			thin_delete(pool, ((const uint32_t *)ids.items)[i]);
	vector_free(&active.ids);
	return 0;
}

/*
 * After a snapshot, even one that is deleted at once, each block's next write goes to a new place
 * and has the new epoch. Loading a table waits for the device's requests, all in one system call.
 */
int thin_begin_epoch(const struct thin *thin)
{
	struct patience patience = { .limit_ms = GROWTH_MS };
	struct mapper_target table = { .type = "thin" };
	const struct thin_pool *pool = &thin->pool;
	int id = thin_snapshot(pool, thin->id);

	if (id < 0 || thin_delete(pool, id) || mapper_read_table(pool->control, thin->name, &table))
		return -1;
	/* It is refused in the moment that xendevd grows the pool. */
	while (mapper_load(pool->control, thin->name, &table))
		if ((errno != EINVAL && errno != EINTR) || patience_nap(&patience))
			return -1;
	return 0;
}
