/* SPDX-License-Identifier: BSD-2-Clause */
/* Running crun, which leaves behind a process that becomes this program's child. */
#ifndef POD_CRUN_H
#define POD_CRUN_H

#include <signal.h>

#include "pod.h"

/* children.c */
struct child {
	struct child *next;
	pid_t pid;
	int status; /* as a shell has it, or -1 */
	int ended; /* it is readable then */
	bool is_claimed;
};

/* `ends` is SIGCHLD, which every thread blocks. */
__attribute__((noreturn)) void children_reap_for_good(const sigset_t *ends);
/* A child can be claimed between a call with 1 before its start, and one with -1. */
void children_expect(int change);
struct child *child_claim(pid_t pid);
/* Once. */
int child_wait(const struct child *child);
void child_signal(const struct child *child, int signal);
void child_forget(struct child *child);

/*
 * Returns that process. `arguments` are crun's verb, and an option with its value. `ends`
 * become this side of the streams that the call asks for. A terminal is the first two.
 */
struct child *crun_start(const struct call *call, uint32_t container,
			 const char *const arguments[3], int ends[3]);

#endif
