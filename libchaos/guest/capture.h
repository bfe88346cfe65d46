/* SPDX-License-Identifier: BSD-2-Clause */
/* Writing a guest to a stream, for a save or a migration. */
#ifndef GUEST_CAPTURE_H
#define GUEST_CAPTURE_H

#include <stdbool.h>

#include "base/host.h"
#include "device/disk_state.h"
#include "device/disk_stream.h"

#define CAPTURE_DEFAULT_TIMEOUT_MS 30000

/* Fill in the first part and zero the rest. */
struct capture {
	struct chaos_host *host;
	struct record *record; /* locked, and then leased */
	struct stream *stream;
	bool is_live; /* copy its memory while it runs, and then what has changed */
	bool is_forced; /* ask a guest that has not announced that it can suspend */
	bool is_fork; /* have it suspend so that each copy of its memory becomes a new guest */
	bool is_in_doubt; /* write a guest that is in doubt, and never let it run */
	const struct chaos_config *replacement; /* what to write as its config. Or NULL */
	int timeout_ms; /* for the guest to obey; negative for the default */
	struct disk_states *disk_states; /* for a file: where to note them. Or NULL */
	/* For a live capture: return once the reader has dealt with all that was written. */
	int (*await_reader)(void *context, struct chaos_error *error);
	/* For a link: as in struct disk_sender. */
	int (*wants_base)(void *context, struct chaos_error *error);
	void *context; /* for those two */

	struct chaos_config *config; /* from capture_begin() on */
	struct attached_disks disks; /* the same */
	struct disk_sender sender; /* of the disks that go with it */
	bool is_spooled; /* see state/spool.h */
	bool has_begun;
};

/* The steps, in order. */

/* Refuse a guest that cannot be captured, or else lease it. This writes nothing to the stream. */
int capture_begin(struct capture *capture, enum chaos_phase phase, struct chaos_error *error);
/* Write SAVE_GUEST. */
int capture_describe(struct capture *capture, struct chaos_error *error);
/* Suspend the guest and write the rest, up to SAVE_END. */
int capture_memory(struct capture *capture, struct chaos_error *error);
/* In place of those two: only suspend it. */
int capture_suspend(struct capture *capture, struct chaos_error *error);
/* From now on nothing resumes it but capture_resume() or the operator, whatever is killed. */
int capture_hold(struct capture *capture, struct chaos_error *error);

/* Drain its back ends, and make sure that it never runs here again. It may keep its memory. */
int capture_retire(struct capture *capture, struct chaos_error *error);

/* Then one of these two, which end the lease. They fail if that was revoked. */
int capture_resume(struct capture *capture, bool paused, struct chaos_error *error);
/* Destroy it, and wait for its back ends to drain. */
int capture_drop(struct capture *capture, struct chaos_error *error);

/* This resumes a guest that was neither held nor dropped. */
void capture_release(struct capture *capture);

#define cleanup_capture cleanup(capture_release)

#endif
