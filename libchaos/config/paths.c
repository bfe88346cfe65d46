// SPDX-License-Identifier: BSD-2-Clause
/* The paths in a config, and making them mean the same in any process. */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "config/config.h"

int config_visit_paths(struct chaos_config *config, config_path_visitor *visit, void *context)
{
	int result = 0;

	for (uint32_t i = 0; !result && i < config->disk_count; i++)
		result = visit("a disk", &config->disks[i].target, context);
	if (!result && config->kernel)
		result = visit("the kernel", &config->kernel, context);
	if (!result && config->ramdisk)
		result = visit("the ramdisk", &config->ramdisk, context);
	if (!result && config->userdata)
		result = visit("the user data", &config->userdata, context);
	return result;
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
