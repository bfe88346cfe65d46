/* SPDX-License-Identifier: BSD-2-Clause */
/* The HTTP server. One thread reads every request, and sets it aside until a worker answers. */
#ifndef COMPUTE_HTTP_H
#define COMPUTE_HTTP_H

#include <stdatomic.h>

#include "runner.h"

struct http {
	const struct options *options;
	struct runner *runner;
	struct MHD_Daemon *daemon;
	atomic_uint submitted; /* and not yet sent their reply */
	atomic_bool closing;
};

/* Returns the listening socket, or -1 once it has said why not. */
int http_listen(const struct options *options);

/* This takes over the socket. */
int http_start(struct http *http, int listener, const struct options *options,
	       struct runner *runner);

/* After runner_stop(). Its last answers get a moment to leave. */
void http_stop(struct http *http);

#endif
