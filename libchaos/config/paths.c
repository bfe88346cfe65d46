// SPDX-License-Identifier: BSD-2-Clause
/* The paths in a config, and making them mean the same in any process. */
#include <limits.h>
#include <unistd.h>

#include "config/keys.h"

static int visit_members(const struct key *table, void *owner, config_path_visitor *visit,
			 void *context)
{
	int result = 0;

	for_each_key(key, table) {
		for (uint32_t i = 0; !result && key->items && i < *key_count(key, owner); i++)
			result = visit_members(key->items->keys, key_item(key, owner, i), visit,
					       context);
		if (!result && key->path && key_string(key, owner) &&
		    !(key->is_no_path && key->is_no_path(owner)))
			result = visit(key->path, key_member(key, owner), context);
	}
	return result;
}

int config_visit_paths(struct chaos_config *config, config_path_visitor *visit, void *context)
{
	return visit_members(config_keys, config, visit, context);
}

int config_check_paths(const struct chaos_config *config, struct chaos_error *error)
{
	for_each_key(key, config_keys) {
		if (key->path && value_check_path(key->name, key_string(key, config) ?: "", error))
			return -1;
		if (key->items && key->items->check_paths && key->items->check_paths(config, error))
			return -1;
	}
	return 0;
}

static int make_absolute(const char *role, char **path, void *error)
{
	const char *rest = *path;
	char folder[PATH_MAX], *full;

	(void)role;
	if (*rest == '/')
		return 0;
	if (!getcwd(folder, sizeof(folder)))
		return error_errno(error, "cannot find the current folder");
	/* The current folder's path has no link in it, so ".." means just what it says. */
	for (; !strncmp(rest, "./", 2) || !strncmp(rest, "../", 3); rest = strchr(rest, '/') + 1)
		if (rest[1] == '.' && folder[0])
			*strrchr(folder, '/') = '\0';
	if (asprintf(&full, "%s/%s", strcmp(folder, "/") != 0 ? folder : "", rest) < 0)
		return error_no_memory(error);
	free(*path);
	*path = full;
	return 0;
}

int config_make_absolute(struct chaos_config *config, struct chaos_error *error)
{
	return config_visit_paths(config, make_absolute, error);
}

struct chaos_config *config_copy_absolute(const struct chaos_config *config,
					  struct chaos_error *error)
{
	cleanup_config struct chaos_config *copy = config_copy(config, error);

	return copy && !config_make_absolute(copy, error) ? take_pointer(copy) : NULL;
}
