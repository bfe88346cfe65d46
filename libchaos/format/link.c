// SPDX-License-Identifier: BSD-2-Clause
#include "format/link.h"

#include <fcntl.h>
#include <string.h>

#define REFUSAL_MS 5000

static void open_stream(struct stream *stream, int fd, const char *noun)
{
	*stream = (struct stream){ .fd = fd, .timeout_ms = MIGRATE_STALL_MS, .noun = noun };
	fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
}

void link_open(struct link *link, int in, int out, const char *peer)
{
	snprintf(link->noun, sizeof(link->noun), "the link to %.80s", peer);
	open_stream(&link->in, in, link->noun);
	open_stream(&link->out, out, link->noun);
	link->was_refused = false;
}

void link_set_progress(struct link *link, chaos_progress *progress, void *context)
{
	link->in.progress = link->out.progress = progress;
	link->in.context = link->out.context = context;
}

void link_release(struct link *link)
{
	stream_release(&link->in);
	stream_release(&link->out);
}

int link_say(struct link *link, enum migrate_type type, struct chaos_error *error)
{
	return stream_put(&link->out, type, NULL, 0, NULL, 0, error);
}

/* Of the peer's codes, only those that tell nothing false about the guest here. */
static enum chaos_error_code code_of(const uint32_t *told)
{
	bool is_true_here = *told >= CHAOS_ERROR_SYSTEM && *told <= CHAOS_ERROR_TIMEOUT;

	return is_true_here ? *told : CHAOS_ERROR_UNAVAILABLE;
}

int link_hear_sized(struct link *link, enum migrate_type type, size_t size,
		    struct chaos_error *error)
{
	struct stream *stream = &link->in;
	const char *reason;

	if (stream_get(stream, error))
		return -1;
	if (stream->type == type && stream->length == size)
		return 0;
	if (stream->type != MIGRATE_REFUSED || stream->length < sizeof(uint32_t))
		return stream_refuse(stream, error);
	link->was_refused = true;
	reason = (const char *)stream->payload + sizeof(uint32_t);
	return error_set(error, code_of(stream->payload), "%.700s",
			 *reason ? reason : "no reason given");
}

int link_hear(struct link *link, enum migrate_type type, struct chaos_error *error)
{
	return link_hear_sized(link, type, 0, error);
}

void link_refuse(struct link *link, const struct chaos_error *cause)
{
	const uint32_t code = cause->code;

	link->out.progress = NULL;
	link->out.timeout_ms = REFUSAL_MS;
	stream_put(&link->out, MIGRATE_REFUSED, &code, sizeof(code), cause->message,
		   strlen(cause->message), NULL);
}

int link_explain(const struct link *link, struct chaos_error *error)
{
	if (!link->was_refused && (link->in.is_cut || link->out.is_cut))
		error_unavailable(error, "%s was cut", link->noun);
	return -1;
}
