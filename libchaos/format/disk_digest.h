/* SPDX-License-Identifier: BSD-2-Clause */
/* Digests of a disk's content, which take a time that does not grow with the disk. */
#ifndef FORMAT_DISK_DIGEST_H
#define FORMAT_DISK_DIGEST_H

#include "base/system.h"

#define DIGEST_WHOLE_MAX (64 * MIB)
#define DIGEST_TOO_LARGE 1

/* These return -1 with errno. */

/* Of all of it. It gives up with DIGEST_TOO_LARGE past DIGEST_WHOLE_MAX bytes that are not zeros.
 */
int digest_whole(int fd, uint64_t size, uint64_t *digest);
/* Of its start, where superblocks are, and of pieces from all over it. */
int digest_samples(int fd, uint64_t size, uint64_t *digest);

#endif
