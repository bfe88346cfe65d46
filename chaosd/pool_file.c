// SPDX-License-Identifier: BSD-2-Clause
/* A pool's file is its config, after a comment line that holds the count. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "internal.h"
#include "pool.h"
#include "service.h"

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
	char *text = config_format(pool->config, error);
	int fd, result = 0;

	if (!text)
		return -1;
	fd = openat(run, PARTIAL, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (fd < 0 || dprintf(fd, COUNT_PREFIX "%u\n%s", count, text) < 0 ||
	    renameat(run, PARTIAL, run, path_of(pool->id).text)) {
		result = error_errno(error, "cannot write to %s/%s", RUN_FOLDER, FOLDER_POOLS);
		unlinkat(run, PARTIAL, 0);
	}
	close_fd(&fd);
	free(text);
	return result;
}

void pool_file_remove(int run, const struct pool *pool)
{
	unlinkat(run, path_of(pool->id).text, 0);
}

static struct pool *read_pool(int run, const char *id, char *text, struct chaos_error *error)
{
	int fd = openat(run, path_of(id).text, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? -1 : read_fully(fd, text, FILE_MAX, 0);
	unsigned long count = 0;
	struct pool *pool;

	close_fd(&fd);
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
	char *text = malloc(FILE_MAX + 1);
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
	free(text);
}

void pool_files_load(struct pools *pools)
{
	folder_visit(pools->host->run, FOLDER_POOLS, load, pools);
}
