// SPDX-License-Identifier: BSD-2-Clause
#include "guest/anchor.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

static int anchor(char **path, char buffer[PATH_MAX], struct chaos_error *error)
{
	const char *rest = *path;
	size_t used;

	if (!rest || *rest == '/')
		return 0;
	if (!getcwd(buffer, PATH_MAX))
		return error_errno(error, "cannot find the current folder");
	while (!strncmp(rest, "./", 2))
		rest += 2;
	used = buffer[1] ? strlen(buffer) : 0;
	if (!text_is_printable(buffer) ||
	    snprintf(buffer + used, PATH_MAX - used, "/%s", rest) >= (int)(PATH_MAX - used))
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the full path of \"%.400s\" is too long or is not printable text",
				 *path);
	*path = buffer;
	return 0;
}

int config_anchor(struct anchored_config *anchored, const struct chaos_config *config,
		  struct chaos_error *error)
{
	anchored->config = *config;
	if (anchor(&anchored->config.kernel, anchored->kernel, error))
		return -1;
	return anchor(&anchored->config.ramdisk, anchored->ramdisk, error);
}
