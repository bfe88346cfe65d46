// SPDX-License-Identifier: BSD-2-Clause
#include "device/disks.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"

#define OPEN_FLAGS (O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)

/* Only a disk is opened in earnest, as opening another device can set it off. */
static int reopen(int pin)
{
	struct stat status;
	char path[32];

	if (fstat(pin, &status))
		return -1;
	errno = ENOTBLK;
	snprintf(path, sizeof(path), "/proc/self/fd/%d", pin);
	return S_ISREG(status.st_mode) || S_ISBLK(status.st_mode) ? open(path, OPEN_FLAGS) : -1;
}

int disks_flush(const struct chaos_config *config, struct chaos_error *error)
{
	for (uint32_t i = 0; i < config->disk_count; i++) {
		const struct config_disk *disk = &config->disks[i];
		int pin = disk->writable ? open(disk->target, O_PATH | O_CLOEXEC) : -1;
		int fd = pin < 0 ? -1 : reopen(pin);
		bool failed = disk->writable && (fd < 0 || fdatasync(fd));

		close_fd(&fd);
		close_fd(&pin);
		if (failed)
			return error_errno(error, "cannot flush disk \"%.400s\"", disk->target);
	}
	return 0;
}

void disks_forget(const struct guest_files *files)
{
	for (uint32_t i = 0; i < files->disk_count; i++) {
		int fd = reopen(files->disks[i]);

		posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
		close_fd(&fd);
	}
}
