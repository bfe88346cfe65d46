/* SPDX-License-Identifier: BSD-2-Clause */
/* Copying a disk into a baked image's new file, without its zeros. */
#ifndef GUEST_BAKE_DISK_H
#define GUEST_BAKE_DISK_H

#include "guest/capture.h"

int bake_copy_file(int from, int to, struct stream *progress, struct chaos_error *error);
/* The disk with this index, of the guest that is being captured. */
int bake_copy_attached(const struct capture *capture, uint32_t index, int to,
		       struct chaos_error *error);

#endif
