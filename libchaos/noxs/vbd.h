/* SPDX-License-Identifier: BSD-2-Clause */
/* A guest's disks. */
#ifndef NOXS_VBD_H
#define NOXS_VBD_H

#include "config/config.h"
#include "host.h"

/* `fd` is the disk's target, opened with O_PATH. */
int vbd_check(const struct config_disk *disk, int fd, struct chaos_error *error);
int vbd_create(struct chaos_host *host, uint32_t domid, const struct config_disk *disk, int fd,
	       struct chaos_error *error);

#endif
