/* SPDX-License-Identifier: BSD-2-Clause */
/* Leaving the server nothing of the host but its share. */
#ifndef NINEP_CONFINE_H
#define NINEP_CONFINE_H

#include "internal.h"
#include "session.h"

/*
 * mounts.c. Fill in the rest of a share that has `writable`, and make it the process's root. `pin`
 * is the directory or file, and `path` its name.
 */
int share_enter(struct share *share, int pin, const char *path, struct chaos_error *error);

/* confine.c. Give up all capabilities and system calls but those of a file server. */
int confine(struct chaos_error *error);

#endif
