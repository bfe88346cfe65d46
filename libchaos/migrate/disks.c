// SPDX-License-Identifier: BSD-2-Clause
#include "migrate/disks.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"

#define OPEN_FLAGS (O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)

int disks_flush(const struct chaos_config *config, struct chaos_error *error)
{
	for (uint32_t i = 0; i < config->disk_count; i++) {
		const struct config_disk *disk = &config->disks[i];
		int fd = disk->writable ? open(disk->target, OPEN_FLAGS) : -1;
		bool failed = disk->writable && (fd < 0 || fdatasync(fd));

		close_fd(&fd);
		if (failed)
			return error_errno(error, "cannot flush disk \"%.400s\"", disk->target);
	}
	return 0;
}

void disks_forget(const struct guest_files *files)
{
	for (uint32_t i = 0; i < files->disk_count; i++) {
		char path[32];
		int fd;

		snprintf(path, sizeof(path), "/proc/self/fd/%d", files->disks[i]);
		fd = open(path, OPEN_FLAGS);
		posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
		close_fd(&fd);
	}
}
