/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A packet of chaosd's socket, written and read without libchaos.
 *
 * The first piece of the input has a count of files (1), the flags below (1), a count of fields
 * (1), how many bytes to cut off the end (1), and a struct message_header in which zeros stand for
 * this release's magic and versions. Each field is a piece: its tag (2), and its bytes.
 */
#ifndef FUZZ_PACKET_H
#define FUZZ_PACKET_H

#include "format/message.h"
#include "fuzz.h"

#define PACKET_LONGEST (1U << 0) /* blanks fill TAG_CONFIG up to its limit */
#define PACKET_TOO_LONG (1U << 1) /* or to one byte more */
#define PACKET_HUGE (1U << 2) /* an unknown field takes the packet past its own limit */
#define PACKET_REPEATED (1U << 3) /* for the target to act on */

struct packet {
	unsigned int flags;
	unsigned int file_count;
	struct message_header header;
	size_t size;
	uint8_t bytes[2 * MESSAGE_MAX];
};

/* Once, before the rest. */
void packet_setup(void);
void packet_take(struct packet *packet, struct bytes *input);
/* False if the socket is full. */
bool packet_send(const struct packet *packet, int socket);

/* Whether this release must read it: well formed, within the limits, and needing nothing new. */
bool packet_is_whole(const struct packet *packet);
/* These are for one that is. A missing field is empty. */
struct bytes packet_field(const struct packet *packet, enum message_tag tag);
uint64_t packet_number(const struct packet *packet, enum message_tag tag);
const char *packet_text(const struct packet *packet, enum message_tag tag);
/* Whether `fd` is the packet's first file with that label, or -1 where it has none. */
bool packet_has_file(const struct packet *packet, enum file_role role, uint32_t index, int fd);

#endif
