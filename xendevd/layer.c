// SPDX-License-Identifier: BSD-2-Clause
/*
 * A layer is a thin device above its base, in a new pool or in that of the layer that it forks.
 * Its removal is asked for at once and put off until the last close, so it needs no process to go.
 */
#include <linux/fs.h>
#include <poll.h>

#include "base/text.h"
#include "base/uuid.h"
#include "disk.h"
#include "state/container_config.h"
#include "workers.h"

#define RETRY_MS 1000

/* A pool takes no new layer while it grows, and a sweep must not take one that is being made. */
static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;

struct round {
	int control;
	bool has_failed, had_failed;
};

static int grow(const struct thin_pool *pool)
{
	guard(&pool_lock);
	return layer_pool_grow(pool);
}

static void grow_if_low(const char *name, bool has_had_event, void *context)
{
	cleanup_thin_pool struct thin_pool pool = { 0 };
	struct round *round = context;
	if (!has_had_event || !starts_with(name, LAYER_POOL_PREFIX) ||
	    !layer_pool_is_low(round->control, name))
		return;
	/* ENXIO and ENOENT mean that it has gone. */
	if ((!thin_pool_open(&pool, name) && !grow(&pool)) || errno == ENXIO || errno == ENOENT)
		return;
	if (!round->had_failed)
		service_log("domain %lu: cannot reserve more for its layer in " LAYER_FOLDER ": %m",
			    strtoul(name + strlen(LAYER_POOL_PREFIX), NULL, 10));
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

/* The layer of an earlier domain with this id may not have gone yet. */
static struct short_text unique(const char *start)
{
	char id[UUID_SIZE] = "";

	uuid_random(id);
	return short_text("%s%s", start, id);
}

static int make_device(const struct thin *thin, const char *name, struct chaos_error *error)
{
	struct mapper_target target = { .type = "thin", .size = thin->size };
	const struct thin_pool *pool = &thin->pool;
	int layer;

	snprintf(target.text, sizeof(target.text), "%u:%u %u%.24s", major(pool->number),
		 minor(pool->number), thin->id,
		 thin->base ? formatted(" %u:%u", major(thin->base), minor(thin->base)) : "");
	layer = mapper_create(pool->control, name, &target);
	return layer < 0 ? error_errno(error, "cannot make a device for its layer") : layer;
}

static int hand_out(const struct thin *thin, struct noxs_ioc_device user, const char *token,
		    struct chaos_error *error)
{
	const struct short_text name = unique(formatted(LAYER_USER_FORMAT, user.domid, user.id));

	if (token && layer_note_thin((struct layer_place){ token, user.id }, thin))
		return error_errno(error, "cannot keep its layer in " LAYER_FOLDER);
	return make_device(thin, token ? formatted("%s-%s", name.text, token) : name.text, error);
}

static int attach_fork(struct thin *thin, int snapshot, struct noxs_ioc_device user,
		       const char *token, struct chaos_error *error)
{
	int id;

	guard(&pool_lock);
	if (layer_pool_admit(&thin->pool))
		return error_errno(error, "cannot reserve space for its layer in " LAYER_FOLDER);
	id = thin_snapshot(&thin->pool, snapshot < 0 ? thin->id : (uint32_t)snapshot);
	if (id < 0 || (token && layer_share_files((struct layer_place){ token, user.id }, thin)))
		return error_errno(error, "cannot fork its layer");
	thin->id = id;
	return hand_out(thin, user, token, error);
}

static const struct hole_map *map_if_nameless(struct hole_map *map, int file, uint64_t size)
{
	struct stat status;

	if (fstat(file, &status) || status.st_nlink || sparse_is_one_hole(file))
		return NULL;
	hole_map_make(map, file, size);
	return map;
}

static int attach_first(const char *path, int file, struct noxs_ioc_device user, const char *token,
			struct chaos_error *error)
{
	cleanup_close int base = loop_attach(path, false, error), control = -1, pool = -1;
	struct short_text name = unique(formatted(LAYER_POOL_PREFIX "%u-", user.domid));
	struct thin thin = { 0 };
	struct hole_map map;

	if (base < 0)
		return -1;
	if (ioctl(base, BLKGETSIZE64, &thin.size))
		return error_errno(error, "cannot find its size");
	control = mapper_open(error);
	if (control < 0)
		return -1;
	if (workers_submit(&grower, &growing))
		return error_errno(error, "cannot start a thread");
	pool = layer_pool_make(control, name.text, thin.size,
			       map_if_nameless(&map, file, thin.size),
			       (struct layer_place){ token, user.id }, error);
	if (pool < 0)
		return -1;
	thin.pool = (struct thin_pool){ .control = control, .number = device_number(pool) };
	/* Without a base to read, a save need not look for what is not zeros. */
	thin.base = sparse_is_one_hole(file) ? 0 : device_number(base);
	return hand_out(&thin, user, token, error);
}

int layer_attach(const char *path, int snapshot, struct noxs_ioc_device user, const char *token,
		 struct chaos_error *error)
{
	cleanup_close int base = open(path, O_RDONLY | O_CLOEXEC);
	cleanup_thin struct thin thin = { 0 };

	if (base >= 0 && !thin_open(&thin, base))
		return attach_fork(&thin, snapshot, user, token, error);
	if (base < 0 || errno != ENOTBLK || snapshot >= 0)
		return error_errno(error, "cannot open it");
	return attach_first(path, base, user, token, error);
}

int layer_recover(const char *token, struct chaos_error *error)
{
	const struct short_text name =
		short_text(LAYER_KEPT_FORMAT, vdev_number(KEPT_LAYER), token);
	const struct layer_place place = layer_written_by(token);
	cleanup_close int control = mapper_open(error), base = -1, pool = -1, layer = -1;
	struct thin thin = { 0 };
	bool has_base;

	if (control < 0)
		return -1;
	if (!layer_read_thin(place, &thin, &has_base))
		return error_invalid(error, "nothing says where its layer is");
	base = has_base ? loop_attach(layer_file(place, LAYER_BASE).text, false, error) : -1;
	if (has_base && base < 0)
		return error_prefix(error, "the base of its layer");
	pool = layer_pool_recover(control, place, error);
	if (pool < 0)
		return -1;
	thin.pool = (struct thin_pool){ .control = control, .number = device_number(pool) };
	thin.base = device_number(base);
	layer = make_device(&thin, name.text, error);
	if (layer >= 0 && mapper_cancel_removal(control, name.text))
		return error_errno(error, "cannot keep its layer");
	return layer < 0 ? -1 : 0;
}

bool layer_serves(struct noxs_ioc_device user, const char *physical_device)
{
	return block_is_mapped_as(block_parse_number(physical_device, 16),
				  formatted(LAYER_USER_FORMAT, user.domid, user.id));
}

/* One that a guest uses has had its removal asked for already. One that is kept has a record. */
static void take_over(const char *name, UNUSED bool has_had_event, void *control)
{
	if (starts_with(name, LIMIT_PREFIX)) {
		limits_note_one();
		mapper_remove_at_last_close(*(int *)control, name);
	}
	if (!starts_with(name, LAYER_PREFIX))
		return;
	if (!starts_with(name, LAYER_KEPT_PREFIX))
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
