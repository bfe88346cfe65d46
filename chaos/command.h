/* SPDX-License-Identifier: BSD-2-Clause */
/* What a verb is given, and the verbs. Each returns the exit status. */
#ifndef CHAOS_COMMAND_H
#define CHAOS_COMMAND_H

#include <stdbool.h>

#include "chaos.h"

#define EXIT_USAGE 2

enum flag {
	FLAG_ALL = 1 << 0,
	FLAG_FOLLOW = 1 << 1,
	FLAG_JSON = 1 << 2,
	FLAG_PAUSED = 1 << 3,
	FLAG_QUIET = 1 << 4,
	FLAG_RAW = 1 << 5,
	FLAG_TIMEOUT = 1 << 6,
	FLAG_WAIT = 1 << 7,
};

struct command {
	unsigned int flags;
	int timeout_ms; /* with FLAG_TIMEOUT */
	int count;
	const char *const *words; /* the arguments that are not options; ends with NULL */
};

/* create.c */
int run_create(const struct command *command);
int run_config(const struct command *command);
/* list.c */
int run_list(const struct command *command);
/* lifecycle.c */
int run_destroy(const struct command *command);
int run_shutdown(const struct command *command);
int run_pause(const struct command *command);
int run_unpause(const struct command *command);
/* logs.c */
int run_logs(const struct command *command);
/* pool.c */
int run_pool_add(const struct command *command);
int run_pool_remove(const struct command *command);
int run_pool_list(const struct command *command);

#endif
