// SPDX-License-Identifier: BSD-2-Clause
/* File capabilities, which an initramfs cannot hold, and ping for any user. */
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "init.h"

#define ATTRIBUTE "security.capability"
#define SPARE_FOLDER OWN_FOLDER "/spare"
#define SPARE_FILE SPARE_FOLDER "/file"

static int copy_to_spare(const char *path)
{
	int from = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
	int to = from < 0 ? -1 : open(SPARE_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	struct stat status;
	bool is_whole = to >= 0 && !fstat(from, &status) &&
			sendfile(to, from, NULL, status.st_size) == status.st_size &&
			!fchown(to, status.st_uid, status.st_gid) && !fchmod(to, status.st_mode) &&
			!futimens(to, (struct timespec[]){ status.st_atim, status.st_mtim });

	if (from >= 0)
		close(from);
	if (to >= 0)
		close(to);
	return is_whole ? 0 : -1;
}

/* Put a copy in a tmpfs over the file. */
static int cover(const char *path)
{
	int result;

	mkdir(SPARE_FOLDER, 0700);
	if (mount("tmpfs", SPARE_FOLDER, "tmpfs", 0, "size=90%"))
		return -1;
	result = copy_to_spare(path) ?: mount(SPARE_FILE, path, NULL, MS_BIND, NULL);
	umount(SPARE_FOLDER);
	return result;
}

/* Given "root=" or "rootfstype=", Linux unpacks the image into a ramfs, which has no attributes. */
static int set_capabilities(const char *path, const char *value, size_t size)
{
	if (!lsetxattr(path, ATTRIBUTE, value, size, 0))
		return 0;
	return errno != ENOTSUP || cover(path) ? -1 : lsetxattr(path, ATTRIBUTE, value, size, 0);
}

/* Each record is an attribute's value, then a path that ends with NUL. */
void capabilities_restore(void)
{
	FILE *file = fopen(OWN_FOLDER "/capabilities", "re");
	char value[XATTR_CAPS_SZ_2], *path = NULL;
	size_t size = 0;

	if (!file)
		return;
	while (fread(value, sizeof(value), 1, file) && getdelim(&path, &size, '\0', file) > 0)
		if (set_capabilities(path, value, sizeof(value)))
			say("cannot give %s its capabilities: %s", path, strerror(errno));
	free(path);
	fclose(file);
}

/*
 * BusyBox's ping needs a raw socket, and one file is all of BusyBox. So the image's ping is a link
 * to this program, whose file has that capability, and passes it on to that command alone.
 */
void capabilities_run_ping(const char *name, char **argv)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	if (!syscall(SYS_capget, &header, sets)) {
		sets[CAP_TO_INDEX(CAP_NET_RAW)].inheritable |= CAP_TO_MASK(CAP_NET_RAW);
		syscall(SYS_capset, &header, sets);
		prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_NET_RAW, 0, 0);
	}
	argv[0] = (char *)name;
	execve(BUSYBOX, argv, (char *[]){ NULL });
	die("cannot run %s: %s", name, strerror(errno));
}
