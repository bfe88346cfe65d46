/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Asking a program that must not have its caller's sandbox, as a child would. systemd starts it for
 * a socket. Without systemd there is no sandbox, and a child will do.
 */
#ifndef DEVICE_HELPER_H
#define DEVICE_HELPER_H

#include "format/message.h"

struct helper {
	const char *socket, *unit;
	const char *program; /* which takes one request on its standard input */
	const char *title, *argument; /* of the child. The second may be NULL */
	const char *users, *name; /* for messages */
	int answer_ms;
};

/* Send a request, and wait for its outcome. The files may be NULL. */
int helper_call(const struct helper *helper, enum message_kind kind, const struct field *fields,
		const struct files *files, struct chaos_error *error);

#endif
