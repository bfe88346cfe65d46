// SPDX-License-Identifier: BSD-2-Clause
#include "format/stream.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* Compiled in, since each shared library slows the start of every command. */
#define XXH_INLINE_ALL
#include <xxhash.h>

static const struct stream_format *format_of(const struct stream *stream)
{
	static const struct stream_format saved = { SAVE_MAGIC, SAVE_VERSION, "a saved guest" };

	return stream->format ?: &saved;
}

static int check_lease(const struct stream *stream, struct chaos_error *error)
{
	return stream->lease ? stream->check_lease(stream->lease, error) : 0;
}

int stream_report(struct stream *stream, struct chaos_error *error)
{
	if (stream->progress && stream->progress(stream->context, stream->done, stream->total))
		return error_set(error, CHAOS_ERROR_CANCELLED, "interrupted");
	return check_lease(stream, error);
}

static int await_ready(struct stream *stream, short event, struct chaos_error *error)
{
	struct pollfd source = { .fd = stream->fd, .events = event };
	int64_t deadline_ms = monotonic_ms() + stream->timeout_ms;

	while (poll(&source, 1, STREAM_REPORT_MS) <= 0) {
		if (stream_report(stream, error))
			return -1;
		if (stream->timeout_ms && monotonic_ms() >= deadline_ms)
			return error_set(error, CHAOS_ERROR_TIMEOUT, "%s stalled for %g s",
					 stream->noun, stream->timeout_ms / 1000.0);
	}
	return 0;
}

/* A closed pipe, or a file size limit, is an error like any other. */
static ssize_t write_quietly(int fd, const struct iovec *parts, int count)
{
	sigset_t quiet, before;
	ssize_t written;
	int saved;

	sigemptyset(&quiet);
	sigaddset(&quiet, SIGPIPE);
	sigaddset(&quiet, SIGXFSZ);
	pthread_sigmask(SIG_BLOCK, &quiet, &before);
	written = writev(fd, parts, count);
	saved = errno;
	/* A write that is cut short raises the signal too. */
	sigtimedwait(&quiet, NULL, &(struct timespec){ 0 });
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	errno = saved;
	return written;
}

static int write_parts(struct stream *stream, struct iovec *parts, int count,
		       struct chaos_error *error)
{
	while (count) {
		ssize_t written = write_quietly(stream->fd, parts, count);

		stream->is_cut = written < 0 && (errno == EPIPE || errno == ECONNRESET);
		if (written < 0 && errno != EAGAIN && errno != EINTR)
			return error_errno(error, "cannot write to %s", stream->noun);
		if (written < 0 && await_ready(stream, POLLOUT, error))
			return -1;
		for (; count && written >= (ssize_t)parts->iov_len; count--)
			written -= parts++->iov_len;
		if (count && written > 0) {
			parts->iov_base = (char *)parts->iov_base + written;
			parts->iov_len -= written;
		}
	}
	return 0;
}

/* Each depends on the one before, so records cannot be dropped or swapped unseen. */
static uint64_t checksum_of(uint64_t before, const struct save_record *record,
			    const struct iovec *parts, int count)
{
	XXH3_state_t state;

	XXH3_INITSTATE(&state);
	XXH3_64bits_reset(&state);
	XXH3_64bits_update(&state, &before, sizeof(before));
	XXH3_64bits_update(&state, record, offsetof(struct save_record, checksum));
	for (int i = 0; i < count; i++)
		if (parts[i].iov_len)
			XXH3_64bits_update(&state, parts[i].iov_base, parts[i].iov_len);
	return XXH3_64bits_digest(&state);
}

int stream_put(struct stream *stream, uint32_t type, const void *head, size_t head_size,
	       const void *rest, size_t rest_size, struct chaos_error *error)
{
	struct save_header header = { .version = format_of(stream)->version };
	struct save_record record = { .type = type, .length = head_size + rest_size };
	struct iovec parts[] = { { &header, stream->has_begun ? 0 : sizeof(header) },
				 { &record, sizeof(record) },
				 { (void *)head, head_size },
				 { (void *)rest, rest_size } };

	if (head_size + rest_size > SAVE_RECORD_MAX)
		return error_unsupported(error, "a record of %zu bytes is past the limit",
					 head_size + rest_size);
	memcpy(header.magic, format_of(stream)->magic, sizeof(header.magic));
	stream->has_begun = true;
	stream->checksum = record.checksum = checksum_of(stream->checksum, &record, parts + 2, 2);
	return write_parts(stream, parts, COUNT_OF(parts), error);
}

static int read_exactly(struct stream *stream, void *buffer, size_t size, struct chaos_error *error)
{
	for (size_t done = 0; done < size;) {
		ssize_t count = read(stream->fd, (char *)buffer + done, size - done);

		stream->is_cut = !count || (count < 0 && errno == ECONNRESET);
		if (count > 0)
			done += count;
		else if (!count)
			return error_invalid(error, "%s is cut short", stream->noun);
		else if (errno != EAGAIN && errno != EINTR)
			return error_errno(error, "cannot read %s", stream->noun);
		else if (await_ready(stream, POLLIN, error))
			return -1;
	}
	return 0;
}

static int read_header(struct stream *stream, struct chaos_error *error)
{
	const struct stream_format *format = format_of(stream);
	struct save_header header;

	if (read_exactly(stream, &header, sizeof(header), error))
		return -1;
	if (!stream->format && !memcmp(header.magic, "Xen save", sizeof(header.magic)))
		return error_unsupported(error, "%s is from \"xl save\" (use \"xl restore\")",
					 stream->noun);
	if (memcmp(header.magic, format->magic, sizeof(header.magic)) != 0 || header.zero)
		return error_invalid(error, "%s does not hold %s", stream->noun, format->content);
	if (header.version != format->version)
		return error_unsupported(error,
					 "%s has format %u, and this release reads format %u",
					 stream->noun, header.version, format->version);
	stream->has_begun = true;
	return 0;
}

static int corrupted(const struct stream *stream, struct chaos_error *error)
{
	return error_invalid(error, "%s is corrupted: a record fails its checksum", stream->noun);
}

static int read_record(struct stream *stream, struct chaos_error *error)
{
	struct save_record record;

	if (read_exactly(stream, &record, sizeof(record), error))
		return -1;
	if (record.length > SAVE_RECORD_MAX)
		return corrupted(stream, error);
	if (record.length >= stream->room) {
		free(stream->payload);
		stream->payload = malloc(record.length + 1);
		stream->room = stream->payload ? record.length + 1 : 0;
		if (!stream->payload)
			return error_no_memory(error);
	}
	if (read_exactly(stream, stream->payload, record.length, error))
		return -1;
	((char *)stream->payload)[record.length] = '\0';
	stream->checksum = checksum_of(stream->checksum, &record,
				       &(struct iovec){ stream->payload, record.length }, 1);
	stream->type = record.type;
	stream->length = record.length;
	if (stream->checksum != record.checksum)
		return corrupted(stream, error);
	if (stream->observe)
		stream->observe(stream->observer, stream);
	return 0;
}

static bool is_ping(const struct stream *stream)
{
	return stream->answers && stream->type == STREAM_PING && !stream->length;
}

static bool is_of_disk(const struct stream *stream)
{
	return stream->take_disk && stream->type >= SAVE_LAYER && stream->type <= SAVE_LAYER_DATA;
}

int stream_get(struct stream *stream, struct chaos_error *error)
{
	if (!stream->has_begun && read_header(stream, error))
		return -1;
	do {
		if (stream_report(stream, error) || read_record(stream, error) ||
		    (is_ping(stream) &&
		     stream_put(stream->answers, STREAM_PING, NULL, 0, NULL, 0, error)) ||
		    (is_of_disk(stream) && stream->take_disk(stream->receiver, stream, error)))
			return -1;
	} while ((stream->type & SAVE_OPTIONAL) || is_ping(stream) || is_of_disk(stream));
	/* The read may have stalled, and the caller is about to write to the domain. */
	return check_lease(stream, error);
}

int stream_expect(struct stream *stream, uint32_t type, struct chaos_error *error)
{
	if (stream_get(stream, error))
		return -1;
	return stream->type == type ? 0 : stream_refuse(stream, error);
}

int stream_check_end(const struct stream *stream, struct chaos_error *error)
{
	char more;

	if (!read(stream->fd, &more, 1))
		return 0;
	return error_invalid(error, "%s is corrupted: it goes on past its end", stream->noun);
}

int stream_refuse(const struct stream *stream, struct chaos_error *error)
{
	return error_invalid(
		error, "%s has a record of type %u that is unknown, malformed or out of place",
		stream->noun, stream->type);
}

void stream_release(struct stream *stream)
{
	free(stream->payload);
	stream->payload = NULL;
	stream->room = 0;
}
