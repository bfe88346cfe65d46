// SPDX-License-Identifier: BSD-2-Clause
/* The loop device that xl's block script has made for a disk. */
#include <fcntl.h>
#include <linux/loop.h>
#include <sys/ioctl.h>

#include "store/xenstore/xenstore.h"

void xenstore_let_loop_go(struct xenstore_link *link, struct noxs_ioc_device disk)
{
	cleanup_close int loop = -1;
	char node[32];

	if (xenstore_read(link, xenstore_back_key(disk, "node").text, node, sizeof(node)))
		loop = open(node, O_RDONLY | O_CLOEXEC);
	if (loop >= 0)
		ioctl(loop, LOOP_CLR_FD);
}
