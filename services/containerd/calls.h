/* SPDX-License-Identifier: BSD-2-Clause */
/* Calls to the program in the guest, from any thread. Trust nothing in a reply. */
#ifndef SHIM_CALLS_H
#define SHIM_CALLS_H

#include "shim.h"

#define CALL_MS 120000
#define CALL_FOR_GOOD (-1)

/* It takes the conduit over. */
void calls_start(int conduit);
/* For a process, a volume or a connection. None comes twice. */
uint32_t calls_next_number(void);

/*
 * `request` may be NULL, and is taken over. Free the reply.
 * Errors: ENDED once the guest has gone or broken the protocol, TIMEOUT, and INVALID for its
 * refusal.
 */
struct json_object *guest_ask(const char *verb, uint32_t number, struct json_object *request,
			      int timeout_ms, struct chaos_error *error);
/* The same within CALL_MS, where the reply has nothing more to say. */
int guest_tell(const char *verb, uint32_t number, struct json_object *request,
	       struct chaos_error *error);

void calls_await_loss(void);
bool calls_were_broken(void);

#endif
