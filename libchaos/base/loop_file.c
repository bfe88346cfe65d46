// SPDX-License-Identifier: BSD-2-Clause
#include "base/loop_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/loop.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"

int loop_has_file(const char *name, const struct stat *file)
{
	struct loop_info64 info;
	char path[PATH_MAX];
	int loop, result;

	snprintf(path, sizeof(path), "/sys/block/%s/loop", name);
	if (access(path, F_OK))
		return errno == ENOENT ? 0 : -1;
	snprintf(path, sizeof(path), "/dev/%s", name);
	loop = open(path, O_RDONLY | O_CLOEXEC);
	result = loop < 0 ? -1 : ioctl(loop, LOOP_GET_STATUS64, &info);
	close_fd(&loop);
	if (result)
		return errno == ENXIO ? 0 : -1;
	return info.lo_device == file->st_dev && info.lo_inode == file->st_ino;
}
