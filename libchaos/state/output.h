/* SPDX-License-Identifier: BSD-2-Clause */
/* A file that appears under its name only when it is whole and synced. */
#ifndef STATE_OUTPUT_H
#define STATE_OUTPUT_H

#include <limits.h>

#include "base/cleanup.h"
#include "state/folders.h"

struct output {
	int fd;
	int folder;
	int run; /* borrowed */
	int replaced; /* the file that has the name now, locked, or -1 */
	char name[NAME_MAX + 1];
	char interim[INTERIM_SIZE]; /* its name until then, or empty while it has none */
};

/*
 * Close it whether or not this fails. Only its owner can read the file. It never replaces one that
 * a guest uses, which the records in `run` tell.
 */
int output_open(struct output *output, int run, const char *path, struct chaos_error *error);
int output_commit(struct output *output, struct chaos_error *error);
/* The slow part of a commit, for a caller that may give up after it. */
int output_sync(const struct output *output, struct chaos_error *error);
/* Without a commit nothing is left, and a file that had the name is as it was. */
void output_close(struct output *output);

#define cleanup_output cleanup(output_close)
#define OUTPUT_CLOSED { .fd = -1, .folder = -1, .replaced = -1 }

/* in_use.c */
/*
 * Refuse a file, open with O_PATH, that a guest, a pool or a baked image has. Otherwise set `*lock`
 * to a descriptor that keeps any guest from taking it as a disk.
 */
int in_use_exclude(int run, int pin, int *lock, struct chaos_error *error);

#endif
