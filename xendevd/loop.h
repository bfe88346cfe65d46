/* SPDX-License-Identifier: BSD-2-Clause */
/* Making a block device of a file. */
#ifndef XENDEVD_LOOP_H
#define XENDEVD_LOOP_H

#include <stdbool.h>

#include "chaos.h"

/*
 * Return an open loop device on the file, unless another's lock on it
 * rules this use out. The device goes when the last who has it open closes it.
 */
int loop_attach(const char *path, bool writable, struct chaos_error *error);

#endif
