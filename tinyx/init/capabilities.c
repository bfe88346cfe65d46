// SPDX-License-Identifier: BSD-2-Clause
/* File capabilities, which an initramfs cannot hold, and ping for any user. */
#include <errno.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "init.h"

/* Each record is an attribute's value, then a path that ends with NUL. */
void capabilities_restore(void)
{
	FILE *file = fopen(OWN_FOLDER "/capabilities", "re");
	char value[XATTR_CAPS_SZ_2], *path = NULL;
	size_t size = 0;

	if (!file)
		return;
	while (fread(value, sizeof(value), 1, file) && getdelim(&path, &size, '\0', file) > 0)
		if (lsetxattr(path, "security.capability", value, sizeof(value), 0))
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
