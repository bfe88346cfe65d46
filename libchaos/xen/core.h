/* SPDX-License-Identifier: BSD-2-Clause */
/* Writing a stopped guest's memory for a debugger. */
#ifndef XEN_CORE_H
#define XEN_CORE_H

#include "base/host.h"
#include "state/record.h"

#define CORE_FOLDER STATE_FOLDER "/dump"

/* To CORE_FOLDER/NAME.core, which appears only when it is whole. */
int core_dump(struct chaos_host *host, const struct record *record, struct chaos_error *error);

/* The same to any file. `progress` may be NULL. */
int core_dump_to(struct chaos_host *host, const struct record *record, const char *path,
		 chaos_progress *progress, void *context, struct chaos_error *error);

#endif
