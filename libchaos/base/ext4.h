/* SPDX-License-Identifier: BSD-2-Clause */
/* Making an empty file system for a guest. */
#ifndef BASE_EXT4_H
#define BASE_EXT4_H

#include "base/error.h"

#define EXT4_OPTIONS 2

/* The file must be all holes. `options` are more of mke2fs's, or NULL. */
int ext4_format(int file, const char *const options[EXT4_OPTIONS], struct chaos_error *error);

#endif
