// SPDX-License-Identifier: BSD-2-Clause
#include "state/layer_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/text.h"

const char *layer_file_of(const struct chaos_config *config)
{
	const struct config_disk *disk = container_kept_layer(config);

	if (!disk || *disk->script || !starts_with(disk->target, LAYER_FILE_FOLDER "/") ||
	    strchr(disk->target + strlen(LAYER_FILE_FOLDER "/"), '/'))
		return NULL;
	return disk->target;
}

bool layer_file_is_missing(const struct chaos_config *config)
{
	const char *path = layer_file_of(config);

	return path && access(path, F_OK);
}

void layer_file_remove(const struct chaos_config *config)
{
	const char *path = layer_file_of(config);
	cleanup_close int folder = path ? open(LAYER_FILE_FOLDER, O_RDONLY | O_CLOEXEC) : -1;

	if (folder >= 0 && !flock(folder, LOCK_SH | LOCK_NB))
		unlink(path);
}
