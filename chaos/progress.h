/* SPDX-License-Identifier: BSD-2-Clause */
/* Showing a long transfer on a terminal, and stopping it on a signal. */
#ifndef CHAOS_PROGRESS_H
#define CHAOS_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct progress {
	const char *doing; /* such as "saving" */
	bool has_terminal;
	bool is_shown;
	int64_t next_ms;
};

/* From now on SIGINT, SIGTERM and SIGHUP only cancel the transfer. */
void progress_start(struct progress *progress, const char *doing);
/* The chaos_progress function, with that as its context. */
int progress_report(void *progress, uint64_t done, uint64_t total);
/* Clear the line. */
void progress_finish(struct progress *progress);

#endif
