// SPDX-License-Identifier: BSD-2-Clause
/* The file behind a loop device, whatever has become of its name. */
#include <fcntl.h>
#include <linux/loop.h>
#include <sys/ioctl.h>

#include "base/cleanup.h"
#include "base/sysfs.h"

int loop_has_file(const char *name, const struct stat *file)
{
	cleanup_close int loop = -1;
	struct loop_info64 info;

	if (!sysfs_exists("/sys/block/%s/loop", name))
		return errno == ENOENT ? 0 : -1;
	loop = open(formatted("/dev/%s", name), O_RDONLY | O_CLOEXEC);
	if (loop < 0 || ioctl(loop, LOOP_GET_STATUS64, &info))
		return errno == ENXIO ? 0 : -1;
	return info.lo_device == file->st_dev && info.lo_inode == file->st_ino;
}
