/* SPDX-License-Identifier: BSD-2-Clause */
/* Asking chaosd to do something. */
#ifndef API_CLIENT_H
#define API_CLIENT_H

#include <stdbool.h>

#include "format/message.h"
#include "guest/start.h"

enum client_result {
	CLIENT_DONE,
	CLIENT_FAILED,
	CLIENT_NO_DAEMON, /* nothing was asked */
	CLIENT_LOST, /* chaosd went away before it answered */
};

/* Fill in the first part and zero the rest. */
struct call {
	chaos_progress *progress; /* asked during the wait whether to cancel. Or NULL */
	void *context;
	bool leaves_at_once; /* after a cancel, as nothing is left if chaosd goes on */

	bool is_open, was_sent, is_cancelled;
	int socket;
	struct message reply;
};

#define cleanup_call cleanup(client_hang_up)

/* All results but CLIENT_DONE fill in the error. */

/* Send a request, and receive the first reply. The fields and the files may be NULL. */
enum client_result client_call(struct call *call, enum message_kind kind,
			       const struct field *fields, const struct files *files,
			       struct chaos_error *error);
/* The next reply, after one that is not the last. */
enum client_result client_next(struct call *call, struct chaos_error *error);
void client_hang_up(struct call *call);

/* Have it carry out a start whose files are open. */
enum client_result client_start(struct start *start, struct chaos_error *error);
/* Tell it of a guest that was created or renamed without it, or else show that to xl here. */
void client_announce(struct chaos_host *host, const struct record_facts *guest);
/* The release_later of any other process. */
bool client_release(const char *key);
/* The yield_shells of any other process. */
bool client_yield(struct pools *none, uint64_t pages, uint64_t nodes);
/*
 * Returns a socket that it joins, over TLS, to the destination's listener, or -1.
 * While it waits, it calls stream_report() on `reporter`.
 */
int client_tunnel(const char *destination, struct stream *reporter, struct chaos_error *error);

#endif
