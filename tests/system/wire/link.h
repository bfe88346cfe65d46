/* SPDX-License-Identifier: BSD-2-Clause */
/* Frames to and from one guest, straight on its vif. Any failure ends the program. */
#ifndef WIRE_LINK_H
#define WIRE_LINK_H

#include "frames.h"

struct link {
	int fd;
	struct route route;
	void (*heard)(const struct segment *segment);
};

/* The interface must be a guest's vif. This returns once the guest has answered. */
void link_open(struct link *link, const char *vif, const char *address);

void link_send(struct link *link, const struct frame *frame);

/* Handle one frame from the guest. True if it is an answer to ARP. */
bool link_receive(struct link *link);

/* Wait until the guest has dealt with all that was sent. */
void link_catch_up(struct link *link);

#endif /* WIRE_LINK_H */
