/* SPDX-License-Identifier: BSD-2-Clause */
/* What the two ends of a migration say to each other. docs/internals/formats.md has the order. */
#ifndef FORMAT_LINK_H
#define FORMAT_LINK_H

#include "format/stream.h"

#define MIGRATE_VERSION 1
/* The longest that either end waits for the other to move. */
#define MIGRATE_STALL_MS 60000
#define MIGRATE_SUSPEND_MAX_MS 600000
/* How often a PV guest's page may be sent while it runs. It may come once more after that. */
#define MIGRATE_PV_ROUNDS_MAX 4

enum migrate_type {
	MIGRATE_OFFER = 0x100, /* struct migrate_offer. SAVE_GUEST follows */
	MIGRATE_ACCEPTED, /* the memory follows, up to SAVE_END */
	MIGRATE_LOADED,
	MIGRATE_COMMIT,
	MIGRATE_COMMITTED,
	MIGRATE_START,
	MIGRATE_STARTED,
	MIGRATE_REFUSED, /* in place of any answer: a 32-bit error code, then its message */
	MIGRATE_PING = STREAM_PING, /* after each round of a live copy, and its answer */
	MIGRATE_BASE, /* the answer to SAVE_LAYER: a 32-bit 1 if the base is wanted, or 0 */
};

#define MIGRATE_STAYS_PAUSED (1U << 0)

struct migrate_offer {
	uint32_t version;
	uint32_t flags;
	uint32_t suspend_ms; /* how long the sender may wait for the guest */
};

struct link {
	struct stream in, out;
	char noun[96];
	bool was_refused;
};

/* The descriptors are borrowed, may be the same, and are made non-blocking. */
void link_open(struct link *link, int in, int out, const char *peer);
void link_set_progress(struct link *link, chaos_progress *progress, void *context);

void link_release(struct link *link);

/* Send or await a record with no payload. A refusal in its place becomes the error. */
int link_say(struct link *link, enum migrate_type type, struct chaos_error *error);
int link_hear(struct link *link, enum migrate_type type, struct chaos_error *error);
/* The same for one with a payload of this size. */
int link_hear_sized(struct link *link, enum migrate_type type, size_t size,
		    struct chaos_error *error);
void link_refuse(struct link *link, const struct chaos_error *cause);
/* After a failure: if the link was cut, make the error say just that. Returns -1. */
int link_explain(const struct link *link, struct chaos_error *error);

#endif
