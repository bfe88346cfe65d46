/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Baking. A guest that is being baked stops in sysctl_report_ready(), which returns in each copy:
 * what follows that call is each copy's own.
 *
 * A guest that is ready can also be forked. Each child is a copy: see suspend_on_fork().
 */
#ifndef CORE_COPY_H
#define CORE_COPY_H

#include "core/span.h"

/* The guest is being baked, and is not yet a copy. */
bool copy_is_due(void);
/* For sysctl.c: let the toolstack know that it waits to be one. */
void copy_ask(void);

/* For sysctl.c: the same for the suspend that follows, in a guest that is to be forked. */
void copy_ask_fork(void);
/* For suspend.c, after each suspend. Returns whether this is a new child. */
bool copy_resume(void);

/* All are empty in a guest that is no copy. cmdline_find() prefers these words to its own. */
const char *copy_name(void);
const char *copy_cmdline(void);
struct span copy_userdata(void);

/* For cmdline.c: the words of those of its forebears that were copies. */
const char *copy_inherited_words(void);

#endif /* CORE_COPY_H */
