// SPDX-License-Identifier: BSD-2-Clause
#include "config/paths.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

static int anchor(struct anchored_config *anchored, char **path, struct chaos_error *error)
{
	const char *rest = *path;
	char folder[PATH_MAX], *full;

	if (!rest || *rest == '/')
		return 0;
	if (!getcwd(folder, sizeof(folder)))
		return error_errno(error, "cannot find the current folder");
	/* The current folder's path has no link in it, so ".." means just what it says. */
	for (; !strncmp(rest, "./", 2) || !strncmp(rest, "../", 3); rest = strchr(rest, '/') + 1)
		if (rest[1] == '.' && folder[0])
			*strrchr(folder, '/') = '\0';
	if (asprintf(&full, "%s/%s", strcmp(folder, "/") != 0 ? folder : "", rest) < 0)
		return error_no_memory(error);
	*path = anchored->paths[anchored->path_count++] = full;
	return 0;
}

int config_anchor(struct anchored_config *anchored, const struct chaos_config *config,
		  struct chaos_error *error)
{
	anchored->config = *config;
	anchored->config.disks = anchored->disks;
	for (uint32_t i = 0; i < config->disk_count; i++) {
		anchored->disks[i] = config->disks[i];
		if (anchor(anchored, &anchored->disks[i].target, error))
			return -1;
	}
	if (anchor(anchored, &anchored->config.kernel, error) ||
	    anchor(anchored, &anchored->config.userdata, error))
		return -1;
	return anchor(anchored, &anchored->config.ramdisk, error);
}

void config_anchor_release(struct anchored_config *anchored)
{
	while (anchored->path_count)
		free(anchored->paths[--anchored->path_count]);
}

struct chaos_config *config_anchored_copy(const struct chaos_config *config,
					  struct chaos_error *error)
{
	struct anchored_config anchored = { 0 };
	char *text = config_anchor(&anchored, config, error) ?
			     NULL :
			     config_format(&anchored.config, error);
	struct chaos_config *copy = text ? chaos_config_parse(text, NULL, NULL, error) : NULL;

	free(text);
	config_anchor_release(&anchored);
	return copy;
}
