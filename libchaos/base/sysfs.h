/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading the kernel's one-line files. */
#ifndef BASE_SYSFS_H
#define BASE_SYSFS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* False, with the number 0, if the file cannot be read. `format` makes its path. */
__attribute__((format(printf, 3, 4))) bool sysfs_number(uint64_t *number, int base,
							const char *format, ...);
__attribute__((format(printf, 1, 2))) bool sysfs_exists(const char *format, ...);

/* Whether the block device with this kernel name is a loop on the file: 1 or 0, or -1 with errno.
 */
int loop_has_file(const char *name, const struct stat *file);

#endif
