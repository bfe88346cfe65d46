/* SPDX-License-Identifier: BSD-2-Clause */
/* The file behind a loop device, whatever has become of its name. */
#ifndef BASE_LOOP_FILE_H
#define BASE_LOOP_FILE_H

#include <sys/stat.h>

/* Whether the block device with this kernel name is a loop on the file: 1 or 0, or -1 with errno.
 */
int loop_has_file(const char *name, const struct stat *file);

#endif
