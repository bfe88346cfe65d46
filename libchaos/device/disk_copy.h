/* SPDX-License-Identifier: BSD-2-Clause */
/* A nameless copy of a file or a block device that a guest writes to, as of one moment. */
#ifndef DEVICE_DISK_COPY_H
#define DEVICE_DISK_COPY_H

#include "device/attached_disks.h"
#include "format/stream.h"

/* Zero it to start, and close it even after a failure. */
struct disk_copy {
	bool is_open;
	int file; /* with O_PATH once it is finished */
	struct attached_disk source;
	int served; /* by the guest's back end */
	uint64_t size;
	bool is_reflink;
	bool is_counted; /* so that `writes` tells whether the copy is still good */
	uint64_t writes;
	struct stream *progress;
};

/* While the guest runs. The disk's config must outlast the copy. */
int disk_copy_begin(struct disk_copy *copy, const struct record_facts *guest,
		    struct config_disk *disk, struct stream *progress, struct chaos_error *error);
/* While it is suspended. This copies the disk again only if it was written to in between. */
int disk_copy_finish(struct disk_copy *copy, struct chaos_error *error);
void disk_copy_close(struct disk_copy *copy);

#endif
