// SPDX-License-Identifier: BSD-2-Clause
/* The guest is hostile. Its frames are read into a private inbox, and nothing grows with them. */
#include "format/relay.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"

#define CHUNK 16000 /* so that a frame fits the ring */
#define WINDOW_IS_SET (1ULL << 32)
#define SIGNALS_MAX 64
#define LAST_OUTPUT_MS 1000

int relay_open(struct relay *relay, const int streams[3], struct chaos_error *error)
{
	struct stat status;

	relay->link = -1;
	relay->credit = NOXS_INPUT_WINDOW;
	relay->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	for (int i = 0; i < 3; i++) {
		relay->streams[i] = streams ? streams[i] : -1;
		relay->is_file[i] = i && relay->streams[i] >= 0 &&
				    !fstat(relay->streams[i], &status) && S_ISREG(status.st_mode);
	}
	return relay->wake < 0 ? error_errno(error, "cannot make a descriptor") : 0;
}

void relay_close(struct relay *relay)
{
	close_fd(&relay->link);
	close_fd(&relay->wake);
}

/* Its bytes are in place already. */
static void queue(struct relay *relay, uint32_t type, uint32_t value, uint32_t size)
{
	const struct noxs_frame frame = { type, value, size };

	memcpy(relay->outbox + relay->queued, &frame, sizeof(frame));
	relay->queued += sizeof(frame) + size;
}

void relay_begin(struct relay *relay, int link, const char *records, size_t size)
{
	relay->link = link;
	fcntl(link, F_SETFL, O_NONBLOCK);
	memcpy(relay->outbox + sizeof(struct noxs_frame), records, size);
	queue(relay, NOXS_FRAME_START, 0, size);
}

static void wake(struct relay *relay)
{
	int saved = errno;

	eventfd_write(relay->wake, 1);
	errno = saved;
}

void relay_signal(struct relay *relay, int number)
{
	if (number < 1 || number > SIGNALS_MAX)
		return;
	relay->signals |= 1ULL << (number - 1);
	wake(relay);
}

void relay_resize(struct relay *relay, uint16_t rows, uint16_t columns)
{
	relay->window = WINDOW_IS_SET | (uint32_t)rows << 16 | columns;
	wake(relay);
}

static void queue_news(struct relay *relay)
{
	uint64_t window = atomic_exchange(&relay->window, 0);
	uint64_t signals = atomic_exchange(&relay->signals, 0);

	if (window)
		queue(relay, NOXS_FRAME_RESIZE, window, 0);
	for (uint32_t i = 1; i < COUNT_OF(relay->is_unread); i++) {
		if (relay->is_unread[i])
			queue(relay, NOXS_FRAME_CLOSE, i, 0);
		relay->is_unread[i] = false;
	}
	for (; signals; signals &= signals - 1)
		queue(relay, NOXS_FRAME_SIGNAL, __builtin_ctzll(signals) + 1, 0);
}

/* A guest that has closed its end may have left its status to read. */
static void send_some(struct relay *relay)
{
	ssize_t size;

	if (!relay->queued && !relay->has_hung_up)
		queue_news(relay);
	if (!relay->queued)
		return;
	size = write(relay->link, relay->outbox + relay->sent, relay->queued - relay->sent);
	if (size < 0 && errno != EAGAIN && errno != EINTR) {
		relay->streams[0] = -1;
		relay->sent = relay->queued;
	}
	relay->sent += MAX(size, 0);
	if (relay->sent == relay->queued)
		relay->sent = relay->queued = 0;
}

/* A terminal that has hung up gives EIO. */
static int read_input(struct relay *relay, struct chaos_error *error)
{
	ssize_t size = read(relay->streams[0], relay->outbox + sizeof(struct noxs_frame),
			    MIN(relay->credit, CHUNK));

	if (size < 0 && (errno == EAGAIN || errno == EINTR))
		return 0;
	if (size < 0 && errno != EIO && errno != EBADF)
		return error_errno(error, "cannot read the command's input");
	size = MAX(size, 0);
	if (!size)
		relay->streams[0] = -1;
	relay->credit -= size;
	queue(relay, NOXS_FRAME_INPUT, 0, size);
	return 0;
}

/* The descriptor is the caller's and may block, but takes PIPE_BUF once poll() says so. */
static int write_output(struct relay *relay, struct chaos_error *error)
{
	int *fd = &relay->streams[relay->output_stream];
	ssize_t size =
		write(*fd, relay->output,
		      relay->is_file[relay->output_stream] ? relay->output_size :
							     MIN(relay->output_size, PIPE_BUF));

	if (size >= 0) {
		relay->give_up_ms = relay->give_up_ms ? monotonic_ms() + LAST_OUTPUT_MS : 0;
		relay->output += size;
		relay->output_size -= size;
	} else if (errno == EPIPE) {
		*fd = -1;
		relay->output_size = 0;
		relay->is_unread[relay->output_stream] = true;
	} else if (errno != EAGAIN && errno != EINTR) {
		return error_errno(error, "cannot write the command's output");
	}
	return 0;
}

static bool take_first(struct relay *relay, const struct noxs_frame *frame, const uint8_t *bytes)
{
	if (frame->type == NOXS_FRAME_STARTED) {
		relay->state = RELAY_RUNNING;
	} else if (frame->type == NOXS_FRAME_FAILED) {
		relay->state = RELAY_REFUSED;
		relay->value = frame->value;
		memcpy(relay->why, bytes, MIN(frame->size, sizeof(relay->why) - 1));
	}
	return relay->state != RELAY_STARTING;
}

/* Returns false for one that makes no sense. */
static bool take_frame(struct relay *relay, const struct noxs_frame *frame, const uint8_t *bytes)
{
	if (relay->state == RELAY_STARTING)
		return take_first(relay, frame, bytes);
	switch (frame->type) {
	case NOXS_FRAME_OUTPUT:
	case NOXS_FRAME_ERROR:
		relay->output_stream = frame->type == NOXS_FRAME_OUTPUT ? 1 : 2;
		relay->output = bytes;
		relay->output_size = relay->streams[relay->output_stream] < 0 ? 0 : frame->size;
		return true;
	case NOXS_FRAME_CREDIT:
		if (frame->value > NOXS_INPUT_WINDOW - relay->credit)
			return false;
		relay->credit += frame->value;
		return true;
	case NOXS_FRAME_EXIT:
		if (frame->value > (NOXS_EXIT_OOM | UINT8_MAX))
			return false;
		relay->state = RELAY_EXITED;
		relay->value = frame->value;
		return true;
	default:
		return false;
	}
}

static int refuse(struct chaos_error *error)
{
	return error_invalid(error, "the guest's agent has broken its protocol");
}

static int take_frames(struct relay *relay, enum relay_state state, struct chaos_error *error)
{
	struct noxs_frame frame;
	uint8_t *bytes;
	int found = 0;

	while (relay->state == state && !relay->output_size &&
	       (found = noxs_inbox_take(&relay->inbox, &frame, &bytes)) > 0)
		if (!take_frame(relay, &frame, bytes))
			return refuse(error);
	return found < 0 ? refuse(error) : 0;
}

static int receive(struct relay *relay, struct chaos_error *error)
{
	uint32_t room = noxs_inbox_room(&relay->inbox);
	ssize_t size = read(relay->link, relay->inbox.bytes + relay->inbox.filled, room);

	if (size > 0)
		relay->inbox.filled += size;
	else if (size < 0 && errno == EPROTO)
		return refuse(error);
	else if (!size || (errno != EAGAIN && errno != EINTR))
		relay->state = RELAY_CUT;
	return 0;
}

/*
 * The guest has hung up while its output waits. If its command has ended by itself, all of that is
 * still to be written. If not, a reader that has stalled must not hide the guest's end.
 */
static void take_hang_up(struct relay *relay)
{
	struct noxs_inbox *inbox = &relay->inbox;
	struct noxs_frame frame;
	bool is_whole;
	uint32_t room;
	uint8_t *bytes;
	ssize_t size;

	relay->has_hung_up = true;
	relay->streams[0] = -1;
	relay->sent = relay->queued = 0;
	relay->output = memcpy(relay->outbox, relay->output, relay->output_size);
	room = noxs_inbox_room(inbox);
	size = read(relay->link, inbox->bytes + inbox->filled, room);
	inbox->filled += MAX(size, 0);
	is_whole = size == room; /* for all that we know */
	while (noxs_inbox_take(inbox, &frame, &bytes) > 0)
		is_whole |= frame.type == NOXS_FRAME_EXIT;
	inbox->taken = 0;
	if (!is_whole)
		relay->give_up_ms = monotonic_ms() + LAST_OUTPUT_MS;
}

/* Nothing is read from the guest while its output waits, as that lies in the inbox. */
static int step(struct relay *relay, int timeout_ms, struct chaos_error *error)
{
	bool wants_input = relay->state == RELAY_RUNNING && relay->credit && !relay->queued;
	short events = (relay->output_size ? 0 : POLLIN) | (relay->queued ? POLLOUT : 0);
	struct pollfd waits[] = {
		{ events || !relay->has_hung_up ? relay->link : -1, events, 0 },
		{ relay->output_size ? relay->streams[relay->output_stream] : -1, POLLOUT, 0 },
		{ wants_input ? relay->streams[0] : -1, POLLIN, 0 },
		{ relay->queued ? -1 : relay->wake, POLLIN, 0 },
	};

	if (relay->give_up_ms)
		timeout_ms = MIN(timeout_ms, MAX(relay->give_up_ms - monotonic_ms(), 0));
	if (poll(waits, COUNT_OF(waits), timeout_ms) < 0)
		return errno == EINTR ? 0 : error_errno(error, "cannot wait for the command");
	if (waits[3].revents)
		eventfd_read(relay->wake, &(eventfd_t){ 0 });
	if (waits[2].revents && read_input(relay, error))
		return -1;
	if (waits[1].revents)
		return write_output(relay, error);
	if (events & POLLIN)
		return waits[0].revents & ~POLLOUT ? receive(relay, error) : 0;
	if (waits[0].revents & ~POLLOUT)
		take_hang_up(relay);
	else if (relay->give_up_ms && monotonic_ms() >= relay->give_up_ms)
		relay->state = RELAY_CUT;
	return 0;
}

int relay_run(struct relay *relay, int64_t deadline_ms, struct chaos_error *error)
{
	const enum relay_state state = relay->state;
	bool is_late = false;

	for (;;) {
		int64_t left_ms;

		if (take_frames(relay, state, error))
			return -1;
		if (relay->state != state)
			return 0;
		send_some(relay);
		if (!relay->queued)
			send_some(relay);
		if (is_late)
			return error_set(error, CHAOS_ERROR_TIMEOUT,
					 "the command is still running");
		left_ms = deadline_ms == INT64_MAX ? INT_MAX : deadline_ms - monotonic_ms();
		is_late = left_ms <= 0;
		if (step(relay, MIN(MAX(left_ms, 0), INT_MAX), error))
			return -1;
	}
}
