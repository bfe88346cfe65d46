// SPDX-License-Identifier: BSD-2-Clause
#include "guest/check.h"

#include "base/error.h"
#include "guest/reap.h"
#include "state/folders.h"
#include "store/xenstore/foreign.h"

int check_pool_config(const struct chaos_config *config, struct chaos_error *error)
{
	if (config->ramdisk && !config->kernel)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the config has a \"ramdisk\" but no \"kernel\"");
	return 0;
}

int check_complete(const struct chaos_config *config, struct chaos_error *error)
{
	if (!config->name || (!config->kernel && !config->bootloader && !config->baked))
		return error_set(error, CHAOS_ERROR_INVALID, "the config has no \"%s\"",
				 config->name ? "kernel" : "name");
	if (!config->memory_mib || !config->maxmem_mib || !config->vcpus || !config->maxvcpus)
		return error_set(error, CHAOS_ERROR_INVALID, "the copy's config lacks its sizes");
	return 0;
}

static int check_free(struct chaos_host *host, const char *folder, const char *what,
		      const char *key, struct chaos_error *error)
{
	enum reaped outcome = reap_key(host, folder, key, error);

	if (outcome == REAP_GONE)
		return 0;
	if (outcome == REAP_FAILED)
		return -1;
	return error_set(error, CHAOS_ERROR_EXISTS, "a guest with this %s already exists", what);
}

int check_name(struct chaos_host *host, const char *name, struct chaos_error *error)
{
	if (check_free(host, FOLDER_NAMES, "name", name, error))
		return -1;
	if (foreign_find(host, name))
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "a guest with this name already exists, under another toolstack");
	return 0;
}

int check_identity(struct chaos_host *host, const struct chaos_config *config,
		   struct chaos_error *error)
{
	if (check_name(host, config->name, error))
		return -1;
	return config->uuid[0] ? check_free(host, FOLDER_UUIDS, "UUID", config->uuid, error) : 0;
}
