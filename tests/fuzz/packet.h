/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A packet of chaosd's socket, from two pieces of the input. The first has a count of files (1),
 * the flags below (1) and the start of the header, in which version 0 stands for this release's.
 * The second is the text.
 */
#ifndef FUZZ_PACKET_H
#define FUZZ_PACKET_H

#include "format/message.h"
#include "fuzz.h"

#define PACKET_SHORT (1U << 0) /* the header is not filled up with zeros, and has no text */
#define PACKET_LONGEST (1U << 1) /* blanks fill the text up to its limit */
#define PACKET_TOO_LONG (1U << 2) /* or to one byte more */
#define PACKET_REPEATED (1U << 3) /* for the target to act on */

struct packet {
	unsigned int flags;
	unsigned int file_count;
	struct message_header header;
	size_t header_size, text_size;
	char text[CONFIG_TEXT_MAX + 2];
};

/* Once, before the rest. */
void packet_setup(void);
void packet_take(struct packet *packet, struct bytes *input);
/* False if the socket is full. */
bool packet_send(const struct packet *packet, int socket);
/* Whether it is of this release, and within the protocol's limits. */
bool packet_is_whole(const struct packet *packet);
/* Whether `fd` is the packet's file of that index, or -1 where it has none. */
bool packet_has_file(const struct packet *packet, unsigned int index, int fd);

#endif
