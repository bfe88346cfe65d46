// SPDX-License-Identifier: BSD-2-Clause
#include "guest/files.h"

#include <fcntl.h>

#include "base/error.h"
#include "base/system.h"

int guest_files_open(struct guest_files *files, const struct chaos_config *config,
		     struct chaos_error *error)
{
	files->disk_count = 0;
	if (image_files_open(&files->image, config, error))
		return -1;
	return guest_files_open_disks(files, config, error);
}

int guest_files_open_disks(struct guest_files *files, const struct chaos_config *config,
			   struct chaos_error *error)
{
	while (files->disk_count < config->disk_count) {
		const char *target = config->disks[files->disk_count].target;
		int fd = open(target, O_PATH | O_CLOEXEC);

		if (fd < 0) {
			guest_files_close(files);
			return error_errno(error, "cannot open disk \"%.400s\"", target);
		}
		files->disks[files->disk_count++] = fd;
	}
	return 0;
}

void guest_files_close(struct guest_files *files)
{
	image_files_close(&files->image);
	while (files->disk_count)
		close_fd(&files->disks[--files->disk_count]);
}
