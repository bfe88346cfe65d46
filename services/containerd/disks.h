/* SPDX-License-Identifier: BSD-2-Clause */
/* Files of the host's as the guest's disks. */
#ifndef SHIM_DISKS_H
#define SHIM_DISKS_H

#include "shim.h"

/* The file in a directory whose contents a guest keeps on a disk. The kubelet counts its blocks. */
#define DISK_FILE "%s/.chaos.ext4"

/* Make a sparse file with an empty ext4, unless the file is there. */
int disk_make(const char *path, bool has_journal, struct chaos_error *error);
/* `device` gets its path in the guest. */
int disk_attach(const char *path, bool is_writable, struct short_text *device,
		struct chaos_error *error);
void disk_detach(const struct short_text *device);

#endif
