/* SPDX-License-Identifier: BSD-2-Clause */
/* The command that -s names, such as ssh. */
#ifndef CHAOS_TRANSPORT_H
#define CHAOS_TRANSPORT_H

#include <sys/types.h>

struct transport {
	int link; /* its input and its output, or -1 */
	pid_t process;
};

/* Have the shell run `command` with the arguments HOST chaos migrate-receive. -1 sets errno. */
int transport_start(struct transport *transport, const char *command, const char *host);
/* Close the link, and kill the command if that does not soon end it. */
void transport_finish(struct transport *transport);

#endif
