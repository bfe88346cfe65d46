// SPDX-License-Identifier: BSD-2-Clause
/* The record that says which guest a stream holds. */
#include <string.h>

#include "format/stream.h"

int stream_put_guest(struct stream *stream, const struct save_guest *guest,
		     const struct chaos_config *config, struct chaos_error *error)
{
	cleanup_free char *text = config_format(config, error);

	return text ? stream_put(stream, SAVE_GUEST, guest, sizeof(*guest), text, strlen(text),
				 error) :
		      -1;
}

struct chaos_config *stream_take_guest(const struct stream *stream, struct save_guest *guest,
				       const char *origin, const char *const *overrides,
				       struct chaos_error *error)
{
	const struct save_guest *head = stream->payload;
	const char *text = (const char *)(head + 1);

	if (stream->type != SAVE_GUEST || stream->length < sizeof(*head) ||
	    strlen(text) != stream->length - sizeof(*head) ||
	    (head->flags & ~(SAVE_SPEAKS_NOXS | SAVE_FROM_PEER)) ||
	    (head->store != CHAOS_STORE_NOXS && head->store != CHAOS_STORE_XENSTORE)) {
		stream_refuse(stream, error);
		return NULL;
	}
	*guest = *head;
	return config_parse(text, origin, overrides, error);
}
