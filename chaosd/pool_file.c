// SPDX-License-Identifier: BSD-2-Clause
/* A pool's file is its config, after a comment line that holds the count. */
#include "pool.h"

#define COUNT_PREFIX "# shells: "
#define PARTIAL FOLDER_POOLS ".partial"
#define FILE_MAX (CONFIG_TEXT_MAX + 64)

struct path {
	char text[sizeof(FOLDER_POOLS) + UUID_SIZE];
};

static struct path path_of(const char *id)
{
	struct path path;

	snprintf(path.text, sizeof(path.text), FOLDER_POOLS "/%.36s", id);
	return path;
}

int pool_file_write(int run, const struct pool *pool, uint32_t count, struct chaos_error *error)
{
	cleanup_free char *text = config_format(pool->config, error);
	cleanup_close int fd = -1;

	if (!text)
		return -1;
	fd = openat(run, PARTIAL, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (fd >= 0 && dprintf(fd, COUNT_PREFIX "%u\n%s", count, text) >= 0 &&
	    !renameat(run, PARTIAL, run, path_of(pool->id).text))
		return 0;
	error_errno(error, "cannot write to %s/%s", RUN_FOLDER, FOLDER_POOLS);
	unlinkat(run, PARTIAL, 0);
	return -1;
}

void pool_file_remove(int run, const struct pool *pool)
{
	unlinkat(run, path_of(pool->id).text, 0);
}

static struct pool *read_pool(int run, const char *id, char *text, struct chaos_error *error)
{
	cleanup_close int fd = openat(run, path_of(id).text, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? -1 : read_fully(fd, text, FILE_MAX, 0);
	unsigned long count = 0;
	struct pool *pool;

	if (length < 0) {
		error_errno(error, "cannot read it");
		return NULL;
	}
	text[length] = '\0';
	if (!strncmp(text, COUNT_PREFIX, strlen(COUNT_PREFIX)))
		count = strtoul(text + strlen(COUNT_PREFIX), NULL, 10);
	if (!count || count > POOL_SHELLS_MAX) {
		error_set(error, CHAOS_ERROR_INVALID, "it has no count");
		return NULL;
	}
	pool = pool_new(config_parse(text, id, NULL, error), error);
	if (pool) {
		snprintf(pool->id, sizeof(pool->id), "%s", id);
		pool->status.target = count;
	}
	return pool;
}

static void load(const char *id, void *context)
{
	struct chaos_error error = { .message = "there is no room for it" };
	cleanup_free char *text = allocate(FILE_MAX + 1, NULL);
	struct pools *pools = context;
	struct pool *pool = NULL;

	if (text && pools->count < POOLS_MAX)
		pool = read_pool(pools->host->run, id, text, &error);
	if (pool) {
		TAILQ_INSERT_TAIL(&pools->list, pool, link);
		pools->count++;
	} else {
		service_log("ignoring %s/%s: %s", RUN_FOLDER, path_of(id).text, error.message);
	}
}

void pool_files_load(struct pools *pools)
{
	folder_visit(pools->host->run, FOLDER_POOLS, load, pools);
}
