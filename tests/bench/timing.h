/* SPDX-License-Identifier: BSD-2-Clause */
/* What the benchmarks' tools time: a command's end, and a daytime guest's first answer. */
#ifndef TIMING_H
#define TIMING_H

#include <netinet/in.h>
#include <sys/types.h>

#define ANSWER_SIZE 128

/* All of these exit with a message if they fail. */

double now_us(void);
pid_t command_start(char *const *words);
void command_finish(pid_t command);

/* A socket that hears guests announce themselves with ARP on this bridge, or with NULL anywhere. */
int announcements_open(const char *bridge);

/*
 * Wait for the guest's first TCP answer, or with `answer` NULL for its announcement, and return
 * the time when it came. `command`, unless it is 0, is starting the guest, and is finished too.
 */
double answer_await(int announcements, struct in_addr guest, pid_t command,
		    char answer[ANSWER_SIZE]);

#endif
