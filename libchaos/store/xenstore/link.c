// SPDX-License-Identifier: BSD-2-Clause
#include "store/xenstore/link.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"

/* A guest can make events as fast as they are taken. */
#define EVENTS_MAX 4096

static int connect_within(int limit_ms)
{
	const struct timeval limit = { limit_ms / 1000, limit_ms % 1000 * 1000L };
	const struct sockaddr_un address = { AF_UNIX, "/run/xenstored/socket" };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	if (fd < 0)
		return -1;

	if (!setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit)) &&
	    !TEMP_FAILURE_RETRY(connect(fd, (const struct sockaddr *)&address, sizeof(address))))
		return fd;
	/* To callers, ENOENT means a missing key. */
	if (errno == ENOENT)
		errno = ECONNREFUSED;
	if (errno == EAGAIN)
		errno = ERRNO_XENSTORED_SILENT;
	close_fd(&fd);
	return -1;
}

int xenstore_socket(void)
{
	return connect_within(XENSTORE_LIMIT_MS);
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

int xenstore_link_call(struct xenstore_link *link, enum xsd_sockmsg_type type,
		       const char *const *arguments, struct xenstore_reply *reply)
{
	struct xsd_sockmsg *header = &reply->header;

	/* The request is made where its reply will be. */
	*header = (struct xsd_sockmsg){ .type = type };
	for (; *arguments; arguments++) {
		size_t size = strlen(*arguments) + 1;

		if (header->len + size > XENSTORE_PAYLOAD_MAX) {
			errno = E2BIG;
			return -1;
		}
		memcpy(reply->text + header->len, *arguments, size);
		header->len += size;
	}
	if (xenstore_link_send(link, reply, sizeof(*header) + header->len, 1) ||
	    xenstore_link_receive(link, reply))
		return -1;
	errno = xenstore_reply_errno(reply);
	return errno ? -1 : 0;
}
