/* SPDX-License-Identifier: BSD-2-Clause */
/* What a frame from a tap means for the services. */
#ifndef WAKE_FRAME_H
#define WAKE_FRAME_H

#include "../catalog.h"
#include "../link.h"

#define ARP_FRAME_SIZE 60

enum frame_meaning {
	FRAME_FOR_NOBODY,
	FRAME_MALFORMED,
	FRAME_WHO_HAS, /* an ARP request for note->service */
	FRAME_FOR_GUEST, /* pass it on with the note */
};

enum frame_meaning frame_read(const struct catalog *catalog, const struct tap *tap,
			      const uint8_t *frame, size_t size, struct note *note);

/* The reply to a FRAME_WHO_HAS. */
void frame_answer(const struct listing *entry, const uint8_t *request,
		  uint8_t reply[ARP_FRAME_SIZE]);

#endif
