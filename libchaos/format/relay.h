/* SPDX-License-Identifier: BSD-2-Clause */
/* The host's end of noxs_agent.h: between a command's frames and three descriptors. */
#ifndef FORMAT_RELAY_H
#define FORMAT_RELAY_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/error.h"
#include "noxs_agent.h"

enum relay_state {
	RELAY_STARTING,
	RELAY_RUNNING,
	RELAY_EXITED, /* with `value` as in NOXS_FRAME_EXIT */
	RELAY_REFUSED, /* with `value` and `why` as in NOXS_FRAME_FAILED */
	RELAY_CUT, /* the stream has ended before either */
};

struct relay {
	int link; /* which does not block */
	int streams[3]; /* borrowed. One that is -1 is empty, or is thrown away */
	int wake; /* an eventfd */
	enum relay_state state;
	uint32_t value;
	char why[512];

	/* From any thread or signal handler. */
	_Atomic uint64_t signals;
	_Atomic uint64_t window; /* with a bit above it once it is set */

	uint32_t credit;
	bool is_unread[3]; /* the agent is yet to hear that its reader has gone */
	/* Of the frame that is being written out, in the inbox, or after a hang-up in the outbox.
	 */
	const uint8_t *output;
	uint32_t output_size, output_stream;
	bool is_file[3];
	bool has_hung_up; /* while output waited */
	int64_t give_up_ms; /* when to drop that output, or 0 for never */
	uint32_t sent, queued;
	uint8_t outbox[sizeof(struct noxs_frame) + NOXS_FRAME_MAX];
	struct noxs_inbox inbox;
};

/* The relay must be zeroed, and be closed whether or not this fails. `streams` may be NULL. */
int relay_open(struct relay *relay, const int streams[3], struct chaos_error *error);
void relay_close(struct relay *relay);
/* It takes over the link. The records must fit a frame. */
void relay_begin(struct relay *relay, int link, const char *records, size_t size);
/*
 * Move bytes until the state changes. Fails with TIMEOUT at the deadline, which is on the monotonic
 * clock, and with INVALID if the guest breaks the protocol.
 */
int relay_run(struct relay *relay, int64_t deadline_ms, struct chaos_error *error);

void relay_signal(struct relay *relay, int number);
void relay_resize(struct relay *relay, uint16_t rows, uint16_t columns);

#endif
