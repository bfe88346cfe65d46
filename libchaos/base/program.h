/* SPDX-License-Identifier: BSD-2-Clause */
/* Running another program, whose first line of complaint becomes the error. */
#ifndef BASE_PROGRAM_H
#define BASE_PROGRAM_H

#include "base/cleanup.h"
#include "base/error.h"

/* Zero it to start. */
struct program {
	pid_t pid;
	const char *name;
	int complaints;
};

/* A file that takes a few KiB and no more, for what a program has to say. Or -1. */
int complaints_open(void);
/* Its first line. It is empty if there is none. */
struct short_text complaints_read(int complaints);

/* It is looked for in the sbin directories too. `in` and `out` may be -1. */
int program_start(struct program *program, const char *const *arguments, int in, int out,
		  struct chaos_error *error);
int program_finish(struct program *program, struct chaos_error *error);
/* Kill it, unless it has been finished. */
void program_abandon(struct program *program);

#define cleanup_program cleanup(program_abandon)

/*
 * Start one that is in the PATH or an sbin, in `folder` unless that is -1. A stream that is -1 is
 * /dev/null. `flags` are posix_spawn()'s, and its signal flags reset all. Returns an errno.
 */
int program_spawn(pid_t *pid, const char *name, char *const *arguments, int folder,
		  const int streams[3], short flags);

#endif
