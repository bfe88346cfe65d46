/* SPDX-License-Identifier: BSD-2-Clause */
/* The files that a config names, opened by whoever asked for the guest. */
#ifndef GUEST_FILES_H
#define GUEST_FILES_H

#include "xen/kernel.h"

struct guest_files {
	struct image_files image;
	uint32_t disk_count;
	int disks[CONFIG_DISKS_MAX]; /* O_PATH, so that they count as neither reader nor writer */
};

#define GUEST_FILES_NONE ((struct guest_files){ .image = { -1, -1 } })

int guest_files_open(struct guest_files *files, const struct chaos_config *config,
		     struct chaos_error *error);
int guest_files_open_disks(struct guest_files *files, const struct chaos_config *config,
			   struct chaos_error *error);
/* Also after a failed open. */
void guest_files_close(struct guest_files *files);

#endif
