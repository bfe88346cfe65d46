// SPDX-License-Identifier: BSD-2-Clause
/* Removing a baked image that no guest or pool has a use for. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/host.h"
#include "base/system.h"
#include "base/uuid.h"
#include "guest/reap.h"
#include "guest/templates.h"
#include "state/baked_store.h"
#include "state/manifest.h"
#include "state/record.h"

struct search {
	struct chaos_host *host;
	const char *name;
	uint32_t guests, pools;
	char guest[CONFIG_NAME_MAX + 1];
	int failure;
};

/* This frees the text, which is NULL with errno if it could not be read. */
static bool uses_image(struct search *search, char *text)
{
	bool is_copy = text && strstr(text, "\nbaked = ");
	struct chaos_config *config = is_copy ? config_parse(text, NULL, NULL, NULL) : NULL;
	bool uses = config && config->baked && !strcmp(config->baked, search->name);

	if (!text ? errno != ENOENT : is_copy && !config)
		search->failure = text ? EBADMSG : errno;
	config_free(config);
	free(text);
	return uses;
}

static void look_at_guest(const char *token, void *context)
{
	struct search *search = context;
	struct record record;
	bool is_open = !record_open(&record, search->host->run, FOLDER_DOMAINS, token, RECORD_PEEK);

	if (is_open && (record.facts.noted & NOTED_RETIRED) &&
	    reap_key(search->host, FOLDER_DOMAINS, token, NULL) == REAP_GONE) {
		record_close(&record);
		return;
	}
	if (uses_image(search, is_open ? record_read_config(&record) : NULL) && !search->guests++)
		memcpy(search->guest, record.facts.name, sizeof(search->guest));
	record_close(&record);
}

/* The files, and not chaosd, since one that is stopped brings its pools back. */
static void look_at_pool(const char *id, void *context)
{
	struct search *search = context;
	char path[sizeof(FOLDER_POOLS) + UUID_SIZE], *text;
	int fd;

	snprintf(path, sizeof(path), FOLDER_POOLS "/%.36s", id);
	fd = openat(search->host->run, path, O_RDONLY | O_CLOEXEC);
	text = fd < 0 ? NULL : calloc(1, 2UL * CONFIG_TEXT_MAX);
	if (text && read_fully(fd, text, 2UL * CONFIG_TEXT_MAX - 1, 0) < 0)
		search->failure = errno;
	search->pools += uses_image(search, text);
	close_fd(&fd);
}

/* A restart makes its new record before it erases the old, and holds the image in between. */
static int check_unused(struct chaos_host *host, const char *name, struct chaos_error *error)
{
	struct search search = { .host = host, .name = name };

	if (folder_visit(host->run, FOLDER_DOMAINS, look_at_guest, &search) ||
	    folder_visit(host->run, FOLDER_POOLS, look_at_pool, &search))
		search.failure = errno;
	if (search.guests > 1)
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "baked image \"%s\" is in use by %u guests, such as \"%s\"", name,
				 search.guests, search.guest);
	if (search.guests)
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "baked image \"%s\" is in use by the guest \"%s\"", name,
				 search.guest);
	if (search.pools)
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "baked image \"%s\" is in use by a pool (see \"chaos pool list\")",
				 name);
	errno = search.failure;
	return errno ? error_errno(error, "cannot tell who uses baked image \"%s\"", name) : 0;
}

int chaos_baked_remove(struct chaos_host *host, const char *name, struct chaos_error *error)
{
	int folder = baked_store_hold_alone(name, error);
	bool failed = folder < 0 || check_unused(host, name, error) ||
		      baked_store_remove(name, folder, error);

	if (!failed) {
		verify_forget(host->run, name);
		templates_drop(host, folder);
	}
	close_fd(&folder);
	return failed ? -1 : 0;
}
