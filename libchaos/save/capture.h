/* SPDX-License-Identifier: BSD-2-Clause */
/* Writing a guest to a stream, for a save or a migration. */
#ifndef SAVE_CAPTURE_H
#define SAVE_CAPTURE_H

#include "host.h"
#include "save/stream.h"
#include "state/record.h"

#define CAPTURE_DEFAULT_TIMEOUT_MS 30000

/* Fill in the first part and zero the rest. */
struct capture {
	struct chaos_host *host;
	struct record *record; /* locked throughout, as in an action of guest/act.h */
	struct stream *stream;
	bool is_live; /* copy its memory while it runs, and then what has changed */
	int timeout_ms; /* for the guest to obey; negative for the default */

	struct chaos_config *config; /* from capture_check() on */
	bool has_begun;
};

/* The steps, in order. */

/* Refuse a guest that cannot be captured. This does not use the stream. */
int capture_check(struct capture *capture, struct chaos_error *error);
/* Write SAVE_GUEST. */
int capture_describe(struct capture *capture, struct chaos_error *error);
/* Suspend the guest and write the rest, up to SAVE_END. After a failure it runs again. */
int capture_memory(struct capture *capture, struct chaos_error *error);
/* From now on nothing resumes it but capture_resume() or the operator, whatever is killed. */
int capture_hold(struct capture *capture, struct chaos_error *error);

/* Then one of these two. The first does nothing before capture_memory(). */
int capture_resume(struct capture *capture, bool paused, struct chaos_error *error);
/* Destroy it, and wait for its back ends to drain. */
int capture_drop(struct capture *capture, struct chaos_error *error);

void capture_release(struct capture *capture);

/* For pvh_write.c and pv.c: return once the guest is suspended. */
int capture_suspend(struct capture *capture, struct chaos_error *error);

#endif
