// SPDX-License-Identifier: BSD-2-Clause
#include "link.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/socket.h>

#define CHUNK 16000U /* so that a frame fits the conduit's ring */
#define WINDOW 65536U
#define LAST_WINDOW (WINDOW + MIB)

enum frame_kind {
	FRAME_PART = 1, /* of a message */
	FRAME_MESSAGE, /* its last part */
	FRAME_DATA, /* none is the stream's end */
	FRAME_CREDIT,
	FRAME_STOP, /* the sink has gone */
};

struct frame {
	uint32_t kind, channel, value, size;
};

struct buffer {
	char *bytes;
	size_t size;
};

struct stream {
	struct stream *next;
	uint32_t channel;
	int fd;
	bool is_sink, has_ended, is_closed;
	uint32_t credit; /* what the source may still send */
	uint32_t window; /* of a sink: that, and what it holds */
	struct buffer held;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static const struct link_end *own;
static int conduit = -1, wake = -1;
static struct stream *streams;
static struct buffer inbox, outbox, message;

static void append(struct buffer *buffer, const void *bytes, size_t size)
{
	buffer->bytes = need(realloc(buffer->bytes, buffer->size + size + 1));
	*(char *)mempcpy(buffer->bytes + buffer->size, bytes, size) = '\0';
	buffer->size += size;
}

static void consume(struct buffer *buffer, size_t size)
{
	buffer->size -= size;
	if (buffer->size)
		memmove(buffer->bytes, buffer->bytes + size, buffer->size);
	else
		free(take_pointer(buffer->bytes));
}

static void queue(struct frame frame, const void *bytes)
{
	if (conduit < 0)
		return;
	append(&outbox, &frame, sizeof(frame));
	append(&outbox, bytes, frame.size);
}

static struct stream *find(uint32_t channel)
{
	struct stream *stream = streams;

	while (stream && (stream->channel != channel || stream->is_closed))
		stream = stream->next;
	return stream;
}

/* Only the link's thread frees it and closes its descriptor, as that may be polling it. */
static void end_stream(struct stream *stream)
{
	if (!stream->has_ended)
		queue((struct frame){ stream->is_sink ? FRAME_STOP : FRAME_DATA, stream->channel, 0,
				      0 },
		      "");
	stream->is_closed = true;
}

static void lose(bool is_broken)
{
	close_fd(&conduit);
	consume(&outbox, outbox.size);
	for (struct stream *stream = streams; stream; stream = stream->next) {
		stream->has_ended = true;
		stream->is_closed |= !stream->held.size;
	}
	own->lose(is_broken);
}

static bool take_part(const struct frame *frame, const char *bytes)
{
	struct json_object *whole;

	if (message.size + frame->size > own->message_max)
		return false;
	append(&message, bytes, frame->size);
	if (frame->kind == FRAME_PART)
		return true;
	whole = json_tokener_parse(message.bytes);
	consume(&message, message.size);
	if (whole)
		own->take(whole);
	return whole;
}

static bool take_data(struct stream *sink, const struct frame *frame, const char *bytes)
{
	if (!sink->is_sink || sink->has_ended || frame->size > sink->credit)
		return false;
	sink->credit -= frame->size;
	append(&sink->held, bytes, frame->size);
	sink->has_ended = !frame->size;
	sink->is_closed = sink->has_ended && !sink->held.size;
	return true;
}

/* False for one that breaks the protocol. Those for a stream that has gone may have crossed its
 * end. */
static bool take_frame(const struct frame *frame, const char *bytes)
{
	struct stream *stream = find(frame->channel);

	if (frame->kind == FRAME_PART || frame->kind == FRAME_MESSAGE)
		return take_part(frame, bytes);
	if (frame->kind < FRAME_DATA || frame->kind > FRAME_STOP || !stream)
		return frame->kind >= FRAME_DATA && frame->kind <= FRAME_STOP;
	if (frame->kind == FRAME_DATA)
		return take_data(stream, frame, bytes);
	if (stream->is_sink || frame->value > LAST_WINDOW - stream->credit)
		return false;
	stream->credit += frame->value;
	stream->is_closed = frame->kind == FRAME_STOP;
	return true;
}

static bool take_frames(void)
{
	struct frame frame;

	while (inbox.size >= sizeof(frame)) {
		memcpy(&frame, inbox.bytes, sizeof(frame));
		if (frame.size > CHUNK)
			return false;
		if (inbox.size < sizeof(frame) + frame.size)
			break;
		if (!take_frame(&frame, inbox.bytes + sizeof(frame)))
			return false;
		consume(&inbox, sizeof(frame) + frame.size);
	}
	return true;
}

static void receive(void)
{
	static char bytes[sizeof(struct frame) + CHUNK];
	// NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): O_NONBLOCK
	ssize_t size = read(conduit, bytes, sizeof(bytes));

	if (size > 0)
		append(&inbox, bytes, size);
	if (size > 0 ? !take_frames() : !size || errno != EAGAIN)
		lose(size > 0 || (size && errno == EPROTO));
}

/* Credit goes only into an empty outbox, so an end that never reads cannot make that grow. */
static void send_some(void)
{
	ssize_t size;

	for (struct stream *sink = outbox.size ? NULL : streams; sink; sink = sink->next) {
		uint32_t room = sink->window - sink->credit - sink->held.size;

		if (!sink->is_sink || sink->has_ended || sink->is_closed || room < WINDOW / 4)
			continue;
		queue((struct frame){ FRAME_CREDIT, sink->channel, room, 0 }, "");
		sink->credit += room;
	}
	size = outbox.size ? write(conduit, outbox.bytes, outbox.size) : 0;
	if (size > 0)
		consume(&outbox, size);
	else if (size && errno != EAGAIN)
		consume(&outbox, outbox.size);
}

/* A terminal that has hung up gives EIO. */
static void read_source(struct stream *source)
{
	static char bytes[CHUNK];
	// NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): O_NONBLOCK
	ssize_t size = read(source->fd, bytes, MIN(source->credit, CHUNK));

	if (size > 0) {
		source->credit -= size;
		queue((struct frame){ FRAME_DATA, source->channel, 0, size }, bytes);
	} else if (!size || errno != EAGAIN) {
		end_stream(source);
	}
}

static void write_sink(struct stream *sink, short events)
{
	ssize_t size = write(sink->fd, sink->held.bytes, sink->held.size);

	if (size > 0)
		consume(&sink->held, size);
	if (size < 0 ? errno != EAGAIN || (events & POLLHUP) : sink->has_ended && !sink->held.size)
		end_stream(sink);
}

static void free_closed(void)
{
	for (struct stream **place = &streams, *stream; (stream = *place);) {
		if (!stream->is_closed) {
			place = &stream->next;
			continue;
		}
		*place = stream->next;
		if (stream->is_sink)
			shutdown(stream->fd, SHUT_WR);
		close(stream->fd);
		free(stream->held.bytes);
		free(stream);
	}
	pthread_cond_broadcast(&changed);
}

static void add_wait(struct vector *waits, int fd, short events)
{
	if (vector_add(waits, &(struct pollfd){ events ? fd : -1, events, 0 },
		       sizeof(struct pollfd)))
		need(NULL);
}

static short events_of(const struct stream *stream)
{
	if (stream->is_sink)
		return stream->held.size ? POLLOUT : 0;
	return stream->credit && !outbox.size ? POLLIN : 0;
}

/* New streams come before the first, so the rest keep their order while the lock is let go. */
static void step(void)
{
	cleanup_vector struct vector waits = { 0 };
	struct stream *first = streams;
	const struct pollfd *wait;

	add_wait(&waits, wake, POLLIN);
	add_wait(&waits, conduit, POLLIN | (outbox.size ? POLLOUT : 0));
	for (const struct stream *stream = first; stream; stream = stream->next)
		add_wait(&waits, stream->fd, events_of(stream));
	pthread_mutex_unlock(&lock);
	poll(waits.items, waits.count, -1);
	pthread_mutex_lock(&lock);

	wait = waits.items;
	if (wait++->revents)
		eventfd_read(wake, &(eventfd_t){ 0 });
	if (wait++->revents & ~POLLOUT)
		receive();
	for (struct stream *stream = first; stream; stream = stream->next, wait++) {
		if (!wait->revents || stream->is_closed)
			continue;
		if (stream->is_sink)
			write_sink(stream, wait->revents);
		else
			read_source(stream);
	}
}

static void *run(void *context UNUSED)
{
	for (pthread_mutex_lock(&lock);; step()) {
		send_some();
		if (!outbox.size)
			send_some();
		free_closed();
	}
	return NULL;
}

void link_start(int fd, const struct link_end *end)
{
	guard(&lock);
	own = end;
	conduit = fd;
	wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (wake < 0 || fcntl(fd, F_SETFL, O_NONBLOCK))
		need(NULL);
	thread_detach(run, NULL);
}

int link_send(struct json_object *value)
{
	const char *text = json_text(value);
	size_t left = strlen(text);

	guard(&lock);
	errno = conduit < 0 ? EPIPE : EMSGSIZE;
	if (conduit < 0 || outbox.size + left > LINK_MESSAGE_MAX)
		return -1;
	for (; left > CHUNK; left -= CHUNK, text += CHUNK)
		queue((struct frame){ FRAME_PART, 0, 0, CHUNK }, text);
	queue((struct frame){ FRAME_MESSAGE, 0, 0, left }, text);
	send_some();
	if (outbox.size)
		eventfd_write(wake, 1);
	return 0;
}

static void add_stream(uint32_t channel, int fd, bool is_sink)
{
	struct stream *stream;

	guard(&lock);
	if (conduit < 0 || fd < 0) {
		close_fd(&fd);
		return;
	}
	fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
	stream = need(allocate(sizeof(*stream), NULL));
	*stream = (struct stream){
		streams, channel, fd, is_sink, .credit = WINDOW, .window = WINDOW
	};
	streams = stream;
	eventfd_write(wake, 1);
}

void link_add_source(uint32_t channel, int fd)
{
	add_stream(channel, fd, false);
}

void link_add_sink(uint32_t channel, int fd)
{
	add_stream(channel, fd, true);
}

void link_collect(uint32_t channel, const struct timespec *deadline)
{
	struct stream *sink;

	guard(&lock);
	while ((sink = find(channel)) && !sink->has_ended) {
		if (sink->window != LAST_WINDOW)
			eventfd_write(wake, 1);
		sink->window = LAST_WINDOW;
		if (pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, deadline))
			break;
	}
}

void link_close(uint32_t channel, const struct timespec *deadline)
{
	struct stream *stream;

	guard(&lock);
	while (deadline && find(channel) &&
	       !pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, deadline))
		;
	stream = find(channel);
	if (!stream)
		return;
	end_stream(stream);
	eventfd_write(wake, 1);
}
