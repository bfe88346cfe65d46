/* SPDX-License-Identifier: BSD-2-Clause */
/* chaos-guests: starting guests with the host, and shutting them down or saving them with it. */
#ifndef CHAOS_GUESTS_H
#define CHAOS_GUESTS_H

#include <limits.h>
#include <stdbool.h>

#include "chaos.h"
#include "log.h"

#define AUTO_FOLDER "/etc/chaos/auto"
#define STATE_FOLDER "/var/lib/chaos"
#define SAVE_FOLDER STATE_FOLDER "/saved"
/* After a guest's name there. */
#define TO_RESTORE ".save"
#define SET_ASIDE ".failed"

struct run {
	struct chaos_host *host;
	int timeout_ms;
	int64_t deadline_ms; /* of the step that is under way */
	_Atomic bool has_failed;
};

/* Log an error, and have the program fail once it has done the rest. */
#define complain(run, ...) (log_line(LOG_ERR, __VA_ARGS__), (run)->has_failed = true)

/* start.c and stop.c */
void start_guests(struct run *run);
void save_guests(struct run *run);
void shut_guests_down(struct run *run);

/* parallel.c: call `job` with each item of an array that ends with NULL, many at a time. */
void in_parallel(struct run *run, void *items, void (*job)(struct run *run, void *item));

/* saves.c */
struct path {
	char text[sizeof(SAVE_FOLDER) + NAME_MAX + 16];
};

struct path save_path(const char *name, const char *suffix);
/* Make the folder, and wait until no other chaos-guests runs. These two set errno. */
int saves_lock(void);
int save_remove(const char *name);
/* Keep a guest's save, if it has one, from ever being restored unasked. */
void save_set_aside(struct run *run, const char *name);

#endif
