// SPDX-License-Identifier: BSD-2-Clause
#include "store/xenstore/client.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/error.h"

/* A guest can make events as fast as they are taken. */
#define EVENTS_MAX 4096
#define READS_MAX 16
#define NUMBER_SIZE 24
#define LISTING_TRIES 100
#define XENSTORED_SOCKET XENSTORED_FOLDER "/socket"

/* Names, each with its NUL. */
struct listing {
	char *text;
	size_t size;
	char generation[NUMBER_SIZE];
};

static int connect_within(int limit_ms)
{
	const struct timeval limit = { limit_ms / 1000, limit_ms % 1000 * 1000L };
	const struct sockaddr_un address = { AF_UNIX, XENSTORED_SOCKET };
	cleanup_close int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	if (fd < 0)
		return -1;
	if (!setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit)) &&
	    !TEMP_FAILURE_RETRY(connect(fd, (const struct sockaddr *)&address, sizeof(address))))
		return take_fd(&fd);
	/* To callers, ENOENT means a missing key. */
	if (errno == ENOENT)
		errno = ECONNREFUSED;
	if (errno == EAGAIN)
		errno = ERRNO_XENSTORED_SILENT;
	return -1;
}

void xenstore_link_close(struct xenstore_link *link)
{
	link->closings += link->fd >= 0;
	close_fd(&link->fd);
	link->owed = link->used = 0;
}

static int fail(struct xenstore_link *link, int cause)
{
	xenstore_link_close(link);
	errno = cause;
	return -1;
}

static int read_more(struct xenstore_link *link, int64_t deadline_ms)
{
	struct pollfd source = { .fd = link->fd, .events = POLLIN };
	int64_t left_ms;
	ssize_t got;
	int ready;

	do {
		left_ms = deadline_ms - monotonic_ms();
		ready = poll(&source, 1, MAX(left_ms, 0));
	} while (ready < 0 && errno == EINTR);
	if (!ready) {
		errno = ERRNO_XENSTORED_SILENT;
		return -1;
	}
	/* NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): it does not wait */
	got = recv(link->fd, link->input + link->used, sizeof(link->input) - link->used,
		   MSG_DONTWAIT);
	if (got <= 0)
		return fail(link, got ? errno : ECONNRESET);
	link->used += got;
	return 0;
}

static int take_message(struct xenstore_link *link, struct xenstore_reply *message,
			int64_t deadline_ms)
{
	struct xsd_sockmsg *header = &message->header;

	while (link->used < sizeof(*header))
		if (read_more(link, deadline_ms))
			return -1;
	memcpy(header, link->input, sizeof(*header));
	if (header->len > XENSTORE_PAYLOAD_MAX)
		return fail(link, EPROTO);
	while (link->used < sizeof(*header) + header->len)
		if (read_more(link, deadline_ms))
			return -1;
	memcpy(message->text, link->input + sizeof(*header), header->len);
	message->text[header->len] = '\0';
	link->used -= sizeof(*header) + header->len;
	memmove(link->input, link->input + sizeof(*header) + header->len, link->used);
	return 0;
}

/* An event has a path, and then its watch's token. */
static void deliver(const struct xenstore_link *link, const struct xenstore_reply *event)
{
	size_t length = strlen(event->text);

	if (link->on_event && length < event->header.len)
		link->on_event(link->context, event->text + length + 1);
}

int xenstore_link_receive(struct xenstore_link *link, struct xenstore_reply *reply)
{
	for (;;) {
		if (take_message(link, reply, link->silent_since_ms + link->limit_ms))
			return -1;
		if (reply->header.type != XS_WATCH_EVENT)
			break;
		deliver(link, reply);
	}
	link->owed--;
	link->silent_since_ms = monotonic_ms();
	return 0;
}

void xenstore_link_take_events(struct xenstore_link *link)
{
	struct xenstore_reply message;

	for (int taken = 0; link->fd >= 0 && !take_message(link, &message, 0);) {
		if (message.header.type == XS_WATCH_EVENT)
			deliver(link, &message);
		else if (link->owed > 1)
			link->owed--;
		else
			xenstore_link_close(link); /* as after catch_up() */
		/* What is left then is in the socket, where poll() sees it. */
		if (++taken >= EVENTS_MAX && link->used < sizeof(message.header))
			break;
	}
}

/*
 * Requests that were given up on are still carried out, so later ones must wait for them. Closing
 * then ends any transaction that they began.
 */
static int catch_up(struct xenstore_link *link)
{
	struct xenstore_reply reply;

	while (link->owed)
		if (xenstore_link_receive(link, &reply) && errno == ERRNO_XENSTORED_SILENT)
			return -1;
	xenstore_link_close(link);
	return 0;
}

int xenstore_link_open(struct xenstore_link *link)
{
	struct pollfd source = { .fd = link->fd };

	if (link->fd >= 0 && poll(&source, 1, 0) > 0)
		xenstore_link_close(link);
	if (link->owed && catch_up(link))
		return -1;
	if (link->fd < 0)
		link->fd = connect_within(link->limit_ms);
	return link->fd < 0 ? -1 : 0;
}

/* Requests are far smaller than a socket's buffer, so they go whole and without a wait. */
int xenstore_link_send(struct xenstore_link *link, const void *requests, size_t size,
		       unsigned int count)
{
	if (xenstore_link_open(link))
		return -1;
	if (TEMP_FAILURE_RETRY(send(link->fd, requests, size, MSG_NOSIGNAL)) < 0)
		return fail(link, errno);
	link->owed = count;
	link->silent_since_ms = monotonic_ms();
	return 0;
}

int xenstore_reply_errno(const struct xenstore_reply *reply)
{
	if (reply->header.type != XS_ERROR)
		return 0;
	for (size_t i = 0; i < COUNT_OF(xsd_errors); i++)
		if (!strcmp(reply->text, xsd_errors[i].errstring))
			return xsd_errors[i].errnum;
	return EIO;
}

int xenstore_connect(struct xenstore_link *link)
{
	guard(&link->lock);
	return xenstore_link_open(link);
}

/* Returns its size. */
static ssize_t make_request(struct xenstore_reply *request, enum xsd_sockmsg_type type,
			    const char *const *arguments)
{
	struct xsd_sockmsg *header = &request->header;

	*header = (struct xsd_sockmsg){ .type = type };
	for (; *arguments; arguments++) {
		size_t size = strlen(*arguments) + 1;

		if (header->len + size > XENSTORE_PAYLOAD_MAX) {
			errno = E2BIG;
			return -1;
		}
		memcpy(request->text + header->len, *arguments, size);
		header->len += size;
	}
	return sizeof(*header) + header->len;
}

static int call(struct xenstore_link *link, enum xsd_sockmsg_type type,
		const char *const *arguments, struct xenstore_reply *reply)
{
	guard(&link->lock);
	for (bool is_last_try = false;; is_last_try = true) {
		/* The request is made where its reply will be. */
		ssize_t size = make_request(reply, type, arguments);

		if (size < 0)
			return -1;
		if (!xenstore_link_send(link, reply, size, 1) &&
		    !xenstore_link_receive(link, reply))
			break;
		if (is_last_try || errno == ECONNREFUSED || errno == ERRNO_XENSTORED_SILENT)
			return -1;
	}
	errno = xenstore_reply_errno(reply);
	return errno ? -1 : 0;
}

int xenstore_call(struct xenstore_link *link, enum xsd_sockmsg_type type,
		  const char *const *arguments)
{
	struct xenstore_reply reply;

	return call(link, type, arguments, &reply);
}

bool xenstore_read(struct xenstore_link *link, const char *path, char *value, size_t size)
{
	struct xenstore_reply reply;

	if (call(link, XS_READ, (const char *[]){ path, NULL }, &reply))
		return false;
	if (reply.header.len >= size) {
		errno = E2BIG;
		return false;
	}
	memcpy(value, reply.text, reply.header.len + 1);
	return true;
}

bool xenstore_has_value(struct xenstore_link *link, struct xenstore_path path, const char *wanted)
{
	char value[16];

	return xenstore_read(link, path.text, value, sizeof(value)) && !strcmp(value, wanted);
}

static char **split(const char *text, size_t size, unsigned int *count)
{
	unsigned int found = 0;
	char **names, *copy;

	for (size_t at = 0; at < size; at += strlen(text + at) + 1)
		found++;
	names = malloc(found * sizeof(*names) + size + 1);
	if (!names)
		return NULL;
	copy = memcpy(names + found, text, size);
	copy[size] = '\0';
	for (*count = 0; *count < found; copy += strlen(copy) + 1)
		names[(*count)++] = copy;
	return names;
}

/*
 * A part starts with the folder's generation, and the last one ends with an empty name. Returns 1
 * for the last. If the folder has changed, the listing starts again.
 */
static int add_part(struct listing *listing, const struct xenstore_reply *part)
{
	size_t skipped = strlen(part->text) + 1, size = part->header.len - skipped;
	const char *names = part->text + skipped;
	bool is_last;
	char *larger;

	if (skipped >= part->header.len || skipped > NUMBER_SIZE || names[size - 1]) {
		errno = EPROTO;
		return -1;
	}
	if (listing->size && strcmp(listing->generation, part->text) != 0) {
		listing->size = 0;
		return 0;
	}
	memcpy(listing->generation, part->text, skipped);
	larger = realloc(listing->text, listing->size + size);
	if (!larger)
		return -1;
	listing->text = larger;
	memcpy(larger + listing->size, names, size);
	is_last = size == 1 || !names[size - 2];
	listing->size += size - is_last;
	return is_last;
}

static char **list_in_parts(struct xenstore_link *link, const char *path, unsigned int *count)
{
	struct listing listing = { 0 };
	struct xenstore_reply part;
	char offset[NUMBER_SIZE], **names;
	int result = 0;

	for (int starts = 0; !result && starts < LISTING_TRIES; starts += !listing.size) {
		snprintf(offset, sizeof(offset), "%zu", listing.size);
		result = call(link, XS_DIRECTORY_PART, (const char *[]){ path, offset, NULL },
			      &part);
		if (!result)
			result = add_part(&listing, &part);
	}
	if (!result)
		errno = EAGAIN;
	names = result > 0 && listing.text ? split(listing.text, listing.size, count) : NULL;
	free(listing.text);
	return names;
}

char **xenstore_list(struct xenstore_link *link, const char *path, unsigned int *count)
{
	struct xenstore_reply reply;

	if (!call(link, XS_DIRECTORY, (const char *[]){ path, NULL }, &reply))
		return split(reply.text, reply.header.len, count);
	return errno == E2BIG ? list_in_parts(link, path, count) : NULL;
}

int xenstore_watch(const struct xenstore_path *paths, size_t count)
{
	cleanup_close int watch = connect_within(XENSTORE_LIMIT_MS);
	struct xenstore_reply request;

	for (size_t i = 0; watch >= 0 && i < count; i++) {
		ssize_t size = make_request(&request, XS_WATCH,
					    (const char *[]){ paths[i].text, "w", NULL });

		if (size < 0 || TEMP_FAILURE_RETRY(send(watch, &request, size, MSG_NOSIGNAL)) < 0)
			return -1;
	}
	return take_fd(&watch);
}

void xenstore_await(int watch, int timeout_ms)
{
	struct pollfd source = { .fd = watch, .events = POLLIN };
	char events[XENSTORE_PAYLOAD_MAX];

	if (!poll(&source, 1, timeout_ms))
		return;
	/* Once xenstored has gone, the socket is always ready. */
	if (source.revents & POLLHUP)
		poll(NULL, 0, timeout_ms);
	for (int i = 0; i < READS_MAX; i++)
		if (recv(watch, events, sizeof(events), MSG_DONTWAIT) != sizeof(events))
			break;
}
