/* SPDX-License-Identifier: BSD-2-Clause */
/* Frames to and from one guest, straight on its vif. Any failure ends the program. */
#ifndef WIRE_LINK_H
#define WIRE_LINK_H

#include "frames.h"

#define LINK_BATCH 128

struct link {
	int fd;
	struct route route;
	void (*heard)(const struct segment *segment);
	struct frame waiting[LINK_BATCH];
	unsigned int waiting_count;
};

/* The interface must be a guest's vif. This returns once the guest has answered. */
void link_open(struct link *link, const char *vif, const char *address);

/* Frames go in batches, as a system call is dear under the emulator. */
void link_send(struct link *link, const struct frame *frame);

/* Send what is waiting, and handle one or more frames. True if one is an answer to ARP. */
bool link_receive(struct link *link);

/* Wait until the guest has dealt with all that was sent. */
void link_catch_up(struct link *link);

#endif /* WIRE_LINK_H */
