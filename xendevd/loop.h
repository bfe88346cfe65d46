/* SPDX-License-Identifier: BSD-2-Clause */
/* Making a block device of a file. */
#ifndef XENDEVD_LOOP_H
#define XENDEVD_LOOP_H

#include <linux/loop.h>
#include <stdbool.h>

#include "chaos.h"

/* It starts the lo_file_name of each of ours, which 59-chaos.rules keeps udev away from. */
#define LOOP_LABEL "chaos:"

/*
 * Return an open loop device on the file, unless another's lock on it
 * rules this use out. The device goes when the last who has it open closes it.
 */
int loop_attach(const char *path, bool writable, struct chaos_error *error);
/* Set up a free loop device, and return it open. */
int loop_configure(const struct loop_config *config, struct chaos_error *error);

#endif
