/* SPDX-License-Identifier: BSD-2-Clause */
/* A process's streams: the client's FIFOs, a file, or a program that logs. */
#ifndef SHIM_STREAMS_H
#define SHIM_STREAMS_H

#include "shim.h"

struct streams {
	char *names[3]; /* as containerd gave them. An empty one is no stream */
	int fds[3]; /* until the link takes them over */
	int input_keeper; /* a writer, so that the input outlasts a client that detaches */
	bool input_is_closed;
	pid_t logger;
};

/* Free it whether or not this fails. With a terminal there is no third stream. */
int streams_open(struct streams *streams, const char *const names[3], bool has_terminal,
		 const char *container, struct chaos_error *error);
/* At the start, as ctr can ask to close the input only once the process has been created. */
int streams_open_input(struct streams *streams, struct chaos_error *error);
void streams_close_input(struct streams *streams);
void streams_close_output(struct streams *streams);
/* Once all of the output is closed. */
void streams_finish_logger(struct streams *streams);
void streams_free(struct streams *streams);

/* logger.c: the program of a binary:// URI. */
/* `arguments` begin with the program. It fills in the last two of `fds`. */
pid_t logger_start(char *const *arguments, const char *container, int fds[3],
		   struct chaos_error *error);
void logger_finish(pid_t logger);

#endif
