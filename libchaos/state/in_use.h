/* SPDX-License-Identifier: BSD-2-Clause */
/* Keeping a new file from replacing one that a guest needs. */
#ifndef STATE_IN_USE_H
#define STATE_IN_USE_H

#include "chaos.h"

/*
 * Refuse a file, open with O_PATH, that a guest, a pool or a baked image has. Otherwise set `*lock`
 * to a descriptor that keeps any guest from taking it as a disk.
 */
int in_use_exclude(int run, int pin, int *lock, struct chaos_error *error);

#endif
