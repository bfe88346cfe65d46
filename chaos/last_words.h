/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding, in the log of a guest that failed to start, the line that best says why. */
#ifndef CHAOS_LAST_WORDS_H
#define CHAOS_LAST_WORDS_H

#include "chaos.h"

#define LAST_WORDS_SIZE 200

/* The line is the guest's own text, cut to fit, or empty. */
void last_words(struct chaos_host *host, const char *name, char line[LAST_WORDS_SIZE]);

#endif
