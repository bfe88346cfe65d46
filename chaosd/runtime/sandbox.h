/* SPDX-License-Identifier: BSD-2-Clause */
/* For a process that reads packets: giving up root, and most system calls. */
#ifndef SANDBOX_H
#define SANDBOX_H

#include <seccomp.h>

struct allowed_call {
	int number;
	struct scmp_arg_cmp only; /* or zeros, for any arguments */
};

/* Both return -1 after a message. */
int sandbox_become(const char *user);
/* Allow what an event loop needs on the descriptors that are open, and `count` calls more. */
int sandbox_filter(const struct allowed_call *more, size_t count);

#endif
