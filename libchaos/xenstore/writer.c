// SPDX-License-Identifier: BSD-2-Clause
#include <errno.h> /* before xs_wire.h, which has its table of errors only then */

#include "xenstore/writer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/system.h"

#define VALUE_SIZE 1024
#define TRANSACTION_TRIES 1000

/* A request's id is its type, which an error's header would not tell. */
static void take_reply(struct xenstore_writer *writer, const struct xsd_sockmsg *header,
		       const char *text)
{
	int failure = EIO;

	if (header->type == XS_TRANSACTION_START)
		writer->transaction = strtoul(text, NULL, 10);
	if (header->type != XS_ERROR || writer->failure)
		return;
	for (size_t i = 0; i < COUNT_OF(xsd_errors); i++)
		if (!strcmp(text, xsd_errors[i].errstring))
			failure = xsd_errors[i].errnum;
	if (failure != ENOENT || header->req_id != XS_RM)
		writer->failure = failure;
}

static int read_replies(struct xenstore_writer *writer, int fd)
{
	char replies[sizeof(struct xsd_sockmsg) + XENSTORE_PAYLOAD_MAX], text[16];
	struct xsd_sockmsg header;
	size_t used = 0;

	while (writer->count) {
		/* NOLINTNEXTLINE(*BlockInCriticalSection): the lock is for taking turns on fd */
		ssize_t got = TEMP_FAILURE_RETRY(read(fd, replies + used, sizeof(replies) - used));
		const char *at = replies;

		if (got <= 0) {
			errno = got ? errno : ECONNRESET;
			return -1;
		}
		for (used += got; writer->count && used >= sizeof(header); writer->count--) {
			memcpy(&header, at, sizeof(header));
			if (used - sizeof(header) < header.len)
				break;
			memset(text, 0, sizeof(text));
			memcpy(text, at + sizeof(header),
			       header.len < sizeof(text) ? header.len : sizeof(text) - 1);
			take_reply(writer, &header, text);
			at += sizeof(header) + header.len;
			used -= sizeof(header) + header.len;
		}
		memmove(replies, at, used);
	}
	return 0;
}

/* A batch is far smaller than a socket's buffer, so it goes whole and without a wait. */
static void flush(struct xenstore_writer *writer)
{
	struct chaos_host *host = writer->host;
	int *fd = &host->xenstore_writes;

	if (!writer->count)
		return;
	pthread_mutex_lock(&host->xenstore_writes_lock);
	if (*fd < 0)
		*fd = xenstore_socket();
	if (*fd < 0 ||
	    TEMP_FAILURE_RETRY(send(*fd, writer->requests, writer->used, MSG_NOSIGNAL)) < 0 ||
	    read_replies(writer, *fd)) {
		writer->failure = errno;
		close_fd(fd);
	}
	pthread_mutex_unlock(&host->xenstore_writes_lock);
	writer->used = writer->count = 0;
}

static void append(struct xenstore_writer *writer, const void *bytes, size_t size)
{
	memcpy(writer->requests + writer->used, bytes, size);
	writer->used += size;
}

static void ask(struct xenstore_writer *writer, uint32_t type, const char *path, const char *data,
		size_t size)
{
	const struct xsd_sockmsg header = { .type = type,
					    .req_id = type,
					    .tx_id = writer->transaction,
					    .len = strlen(path) + 1 + size };

	if (writer->used + sizeof(header) + header.len > sizeof(writer->requests))
		flush(writer);
	if (writer->failure && type != XS_TRANSACTION_END)
		return;
	append(writer, &header, sizeof(header));
	append(writer, path, strlen(path) + 1);
	append(writer, data, size);
	writer->count++;
}

static struct xenstore_path below(const struct xenstore_writer *writer, const char *key)
{
	return xenstore_path("%s%s%s", writer->folder.text, *key ? "/" : "", key);
}

void xenstore_put(struct xenstore_writer *writer, const char *key, const char *format, ...)
{
	char value[VALUE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(value, sizeof(value), format, arguments);
	va_end(arguments);
	ask(writer, XS_WRITE, below(writer, key).text, value, strlen(value));
}

void xenstore_make(struct xenstore_writer *writer, const char *key, uint32_t domid,
		   enum xenstore_access access)
{
	struct xenstore_path path = below(writer, key);
	bool is_own = access == XENSTORE_GUEST_WRITES;
	char list[sizeof("n4294967295 r4294967295")];
	/* The first names the owner, and gives no access to anyone who is not listed. */
	int length = snprintf(list, sizeof(list), "n%u%cr%u", is_own ? domid : 0, '\0',
			      is_own ? 0 : domid);

	ask(writer, XS_MKDIR, path.text, "", 0);
	ask(writer, XS_SET_PERMS, path.text, list, length + 1);
}

void xenstore_clear(struct xenstore_writer *writer)
{
	ask(writer, XS_RM, writer->folder.text, "", 0);
}

void xenstore_require(struct xenstore_writer *writer)
{
	ask(writer, XS_READ, writer->folder.text, "", 0);
}

int xenstore_finish(struct xenstore_writer *writer)
{
	flush(writer);
	errno = writer->failure;
	return errno ? -1 : 0;
}

int xenstore_transact(struct chaos_host *host,
		      void (*change)(struct xenstore_writer *writer, const void *context),
		      const void *context)
{
	for (int try = 0; try < TRANSACTION_TRIES; try++) {
		struct xenstore_writer writer = { .host = host };
		int failure;

		ask(&writer, XS_TRANSACTION_START, "", "", 0);
		if (xenstore_finish(&writer))
			break;
		change(&writer, context);
		flush(&writer);
		failure = writer.failure;
		ask(&writer, XS_TRANSACTION_END, failure ? "F" : "T", "", 0);
		if (!xenstore_finish(&writer))
			return 0;
		if (errno != EAGAIN)
			break;
	}
	return -1;
}
