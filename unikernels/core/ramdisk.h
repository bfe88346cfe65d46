/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The files that the config's `ramdisk` gives the guest: a tar or newc cpio archive, or any
 * other file by itself. Their data stays where it is for the guest's life. The first call
 * checks the whole ramdisk, and one that is damaged or compressed is fatal.
 */
#ifndef CORE_RAMDISK_H
#define CORE_RAMDISK_H

#include "core/archive.h"

/* False without a ramdisk, and for a lone file. */
bool ramdisk_is_archive(void);

size_t ramdisk_count(void);

/* Step through the regular files. Start with *cursor at 0. */
bool ramdisk_next(size_t *cursor, struct file *file);

/* This reads every header. If a path is there twice, the last counts. */
bool ramdisk_find(const char *path, struct file *file);

/* The file with that path, or else the only file that there is. */
bool ramdisk_find_or_only(const char *path, struct file *file);

#endif /* CORE_RAMDISK_H */
