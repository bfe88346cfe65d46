/* SPDX-License-Identifier: MIT */
/*
 * The boundary between a toolstack and the agent in a Linux guest, which runs commands for it.
 * docs/internals/agent.md is the specification.
 */
#ifndef NOXS_AGENT_H
#define NOXS_AGENT_H

#include <stdint.h>

#define NOXS_AGENT_VERSION 1
#define NOXS_AGENT_NAME "@agent" /* each call runs one more command */
#define NOXS_AGENT_MAIN "@main" /* the one call for a container's own command */

/* A guest that boots with this word is a container. */
#define NOXS_CONTAINER_WORD "tinyx.container"
#define NOXS_CONTAINER_IMAGE "xvda"
#define NOXS_CONTAINER_LAYER "xvdb"
#define NOXS_CONTAINER_SETTINGS "settings" /* the image's records, as a file beside the layer */
#define NOXS_CONTAINER_WARM ".chaos-warm" /* in an image: files to read ahead, between colons */
#define NOXS_VOLUME_DATA "data" /* the directory of a volume that a container sees */

#define NOXS_FRAME_MAX 65536 /* bytes after the header */
#define NOXS_INPUT_WINDOW 65536 /* bytes of input that may be sent before any credit */

enum noxs_frame_type {
	/* To the guest. */
	NOXS_FRAME_START = 1, /* records of KEY=VALUE, each with a NUL. It comes first */
	NOXS_FRAME_INPUT, /* bytes. None is the end */
	NOXS_FRAME_SIGNAL, /* `value` is its number */
	NOXS_FRAME_RESIZE, /* `value` is rows << 16 | columns */
	NOXS_FRAME_CLOSE, /* nobody reads stream `value` any more, which is 1 or 2 */

	/* From it. */
	NOXS_FRAME_STARTED = 0x81,
	NOXS_FRAME_FAILED, /* in place of that: `value` is 125, 126 or 127, and the bytes say why */
	NOXS_FRAME_OUTPUT,
	NOXS_FRAME_ERROR,
	NOXS_FRAME_CREDIT, /* `value` more bytes of input may be sent */
	NOXS_FRAME_EXIT, /* `value` is the status, perhaps with NOXS_EXIT_OOM. It comes last */
};

#define NOXS_EXIT_OOM 0x100

struct noxs_frame {
	uint32_t type;
	uint32_t value;
	uint32_t size;
};

/* What has been read of a stream. Zero the two counts to start. */
struct noxs_inbox {
	uint32_t taken, filled;
	uint8_t bytes[sizeof(struct noxs_frame) + NOXS_FRAME_MAX];
};

/* Make room for a read at bytes + filled, and return how much. Earlier frames' bytes go. */
static inline uint32_t noxs_inbox_room(struct noxs_inbox *inbox)
{
	inbox->filled -= inbox->taken;
	__builtin_memmove(inbox->bytes, inbox->bytes + inbox->taken, inbox->filled);
	inbox->taken = 0;
	return sizeof(inbox->bytes) - inbox->filled;
}

/* Returns 1 with a frame and its bytes, 0 if there is no whole one yet, or -1 for one too long. */
static inline int noxs_inbox_take(struct noxs_inbox *inbox, struct noxs_frame *frame,
				  uint8_t **bytes)
{
	uint32_t left = inbox->filled - inbox->taken;

	if (left < sizeof(*frame))
		return 0;
	__builtin_memcpy(frame, inbox->bytes + inbox->taken, sizeof(*frame));
	if (frame->size > NOXS_FRAME_MAX)
		return -1;
	if (left - sizeof(*frame) < frame->size)
		return 0;
	*bytes = inbox->bytes + inbox->taken + sizeof(*frame);
	inbox->taken += sizeof(*frame) + frame->size;
	return 1;
}

#endif /* NOXS_AGENT_H */
