// SPDX-License-Identifier: BSD-2-Clause
#include "store/xenstore/writer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/host.h"
#include "base/cleanup.h"

#define VALUE_SIZE 1024
#define TRANSACTION_TRIES 1000

/* A request's id is its type, which an error's header would not tell. */
static void take_reply(struct xenstore_writer *writer, const struct xenstore_reply *reply)
{
	int failure = xenstore_reply_errno(reply);

	if (reply->header.type == XS_TRANSACTION_START)
		writer->transaction = strtoul(reply->text, NULL, 10);
	if (!writer->failure && (failure != ENOENT || reply->header.req_id != XS_RM))
		writer->failure = failure;
}

static int exchange(struct xenstore_writer *writer, struct xenstore_reply *last)
{
	struct xenstore_link *link = writer->link;

	guard(&link->lock);
	/* On a new connection, the transaction's id may be another's. */
	if (writer->transaction &&
	    (xenstore_link_open(link) || link->closings != writer->closings)) {
		errno = link->closings != writer->closings ? ECONNRESET : errno;
		return -1;
	}
	if (xenstore_link_send(link, writer->requests, writer->used, writer->count))
		return -1;
	writer->closings = link->closings;
	for (; writer->count; writer->count--) {
		if (xenstore_link_receive(link, last))
			return -1;
		take_reply(writer, last);
	}
	return 0;
}

static void flush(struct xenstore_writer *writer, struct xenstore_reply *last)
{
	struct xenstore_reply unwanted;

	if (writer->count && exchange(writer, last ?: &unwanted))
		writer->failure = errno;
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
		flush(writer, NULL);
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

bool xenstore_holds(struct xenstore_writer *writer, const char *key, const char *value)
{
	struct xenstore_reply reply = { 0 };

	if (xenstore_finish(writer))
		return false;
	ask(writer, XS_READ, below(writer, key).text, "", 0);
	flush(writer, &reply);
	if (!writer->failure)
		return !value || !strcmp(reply.text, value);
	if (writer->failure == ENOENT)
		writer->failure = 0;
	return false;
}

int xenstore_finish(struct xenstore_writer *writer)
{
	flush(writer, NULL);
	errno = writer->failure;
	return errno ? -1 : 0;
}

int xenstore_transact(struct xenstore_link *link,
		      void (*change)(struct xenstore_writer *writer, const void *context),
		      const void *context)
{
	for (int try = 0; try < TRANSACTION_TRIES; try++) {
		struct xenstore_writer writer = { .link = link };
		int failure;

		ask(&writer, XS_TRANSACTION_START, "", "", 0);
		if (xenstore_finish(&writer))
			break;
		change(&writer, context);
		flush(&writer, NULL);
		failure = writer.failure;
		ask(&writer, XS_TRANSACTION_END, failure ? "F" : "T", "", 0);
		if (!xenstore_finish(&writer))
			return 0;
		if (errno != EAGAIN)
			break;
	}
	return -1;
}
