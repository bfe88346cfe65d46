/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The one conduit between a shim and its guest, with messages and any number of streams. Both ends
 * run this, and neither trusts the other. docs/internals/pods.md has the format.
 */
#ifndef SHIM_LINK_H
#define SHIM_LINK_H

#include "json.h"

#define LINK_MESSAGE_MAX (16 * MIB)

/* Where the guest's program keeps what the shim has numbered. */
#define POD_FOLDER "/run/pod"
#define POD_VOLUME POD_FOLDER "/volume.%u"
#define POD_BUNDLE POD_FOLDER "/bundle.%u"
#define POD_PART POD_BUNDLE "/part.%zu"
#define POD_REPORT POD_BUNDLE "/report"
#define POD_PID_NAMESPACE POD_FOLDER "/pid.%u"

/* Docker's resolver, and the ports from which it asks others. It is 127.0.0.11 in both places. */
#define RESOLVER_ADDRESS 0x7f00000bU
#define RESOLVER_PORT 53
#define RESOLVER_FIRST_PORT 0xf000U
#define RESOLVER_DATAGRAM_MAX 4096

/* The channel of a process's or a connection's input, output or error. */
#define CHANNEL(number, stream) (3 * (number) + (stream))

struct link_end {
	size_t message_max;
	/* It gets each message, and must neither wait nor use the link. */
	void (*take)(struct json_object *message);
	/* The same, once. Streams that have been received are still written out. */
	void (*lose)(bool is_broken);
};

/* It takes the descriptor over, and starts a thread. */
void link_start(int fd, const struct link_end *end);
/* It never waits. It fails if the other end has gone, or is LINK_MESSAGE_MAX behind. */
int link_send(struct json_object *message);

/*
 * Each takes over a descriptor, and closes it at the stream's end. A sink must be there before its
 * source. With -1 they do nothing.
 */
void link_add_source(uint32_t channel, int fd);
void link_add_sink(uint32_t channel, int fd);
/* Wait until the source has ended, and keep what the sink cannot take yet, as far as a pipe holds.
 */
void link_collect(uint32_t channel, const struct timespec *deadline);
/* Wait for the stream to end, and end it at the deadline. With NULL it does not wait. */
void link_close(uint32_t channel, const struct timespec *deadline);

#endif
