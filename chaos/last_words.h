/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding, in the log of a guest that failed to start, the line that best says why. */
#ifndef CHAOS_LAST_WORDS_H
#define CHAOS_LAST_WORDS_H

#include "chaos.h"

/* As fail(), with that line after the message. */
int fail_with_last_words(struct chaos_host *host, const char *name,
			 const struct chaos_error *error);

#endif
