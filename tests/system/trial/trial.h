/* SPDX-License-Identifier: BSD-2-Clause */
/* What the tools share that put libchaos through many rounds. A failure ends the program. */
#ifndef TRIAL_TRIAL_H
#define TRIAL_TRIAL_H

#include <stdbool.h>
#include <stdint.h>

#include "chaos.h"
#include "holdings.h"

#define PATIENCE_MS 60000

extern struct chaos_host *host;
extern struct chaos_config *config;
extern _Thread_local struct chaos_error error;
/* Where the trial is, for the message of a failure. */
extern char stage[128];

/* Unless `holds`, exit with the stage, `what` and libchaos's last error. */
void expect(bool holds, const char *what);
long number(const char *text);
int64_t now_us(void);

/* `words` are a config and its overrides. */
void trial_begin(char **words);
/* Open the host anew, as the next command would. */
void trial_reopen(void);
/* The config's guest, or NULL if there is none. */
struct chaos_guest *trial_find(void);
struct chaos_guest *trial_create(void);
struct chaos_guest *trial_restore(const char *path);
/* It must get ready, and answer on port 13 if its command line has "ip=". */
void trial_check(const struct chaos_guest *guest);
/* These two also free it. */
void trial_save(struct chaos_guest *guest, const char *path);
void trial_destroy(struct chaos_guest *guest);

#endif
