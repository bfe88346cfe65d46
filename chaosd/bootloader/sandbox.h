/* SPDX-License-Identifier: BSD-2-Clause */
/* A bootloader's sandbox. */
#ifndef SANDBOX_H
#define SANDBOX_H

#include "internal.h"

/* The bootloader's own tmpfs is mounted nowhere, so it reaches it through a descriptor. */
#define SCRATCH_FD 3
#define SCRATCH "/proc/self/fd/3/"
/* What that holds. */
#define DISK "disk"
#define OUTPUT "out/"
#define RESULT OUTPUT "result"

struct sandbox {
	char **arguments; /* the first is the program's path */
	uint32_t timeout_s;
	uint32_t output_mib;
	uid_t user; /* and group */
	int disk;
	int scratch;
};

/* scratch.c */

/* Returns the tmpfs, which goes when the last of its files is closed. */
int scratch_make(const struct sandbox *sandbox, struct chaos_error *error);
bool scratch_is_full(int scratch);
/* Open the files that RESULT names. The caller frees the command line, which may be NULL. */
int scratch_collect(int scratch, struct files *files, char **cmdline, struct chaos_error *error);

/* supervise.c */

/* Run it until it ends, its time is up, or the other end of `caller` is closed. */
int supervise(const struct sandbox *sandbox, int caller, struct chaos_error *error);

/* confine.c */

/* Take away all that this process does not need, for good. The tmpfs is SCRATCH_FD by now. */
int confine(const struct sandbox *sandbox, struct chaos_error *error);

#endif
