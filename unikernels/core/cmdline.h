/* SPDX-License-Identifier: BSD-2-Clause */
/* The command line: words with white space between them, and no quoting. */
#ifndef CORE_CMDLINE_H
#define CORE_CMDLINE_H

#include "core/span.h"

/* Step through the words. Start with *cursor at platform_cmdline(). */
bool cmdline_next(const char **cursor, struct span *word);

/* What follows the prefix, such as "ip=", in the last word that has it. A copy's come last. */
bool cmdline_find(const char *prefix, struct span *value);

#endif /* CORE_CMDLINE_H */
