// SPDX-License-Identifier: BSD-2-Clause
#include "xenstore/connection.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/system.h"
#include "xenstore/watcher.h"

#define VALUE_SIZE 1024
#define TRANSACTION_TRIES 1000

/* Without the socket, libxenstore would use /dev/xen/xenbus, and wait there for ever. */
struct xs_handle *xenstore_connect(void)
{
	int probe = watcher_open();

	if (probe < 0)
		return NULL;
	close_fd(&probe);
	return xs_open(0);
}

struct xs_handle *xenstore_of(struct chaos_host *host, struct chaos_error *error)
{
	struct xs_handle *xs;

	pthread_mutex_lock(&host->xenstore_lock);
	if (!host->xenstore)
		host->xenstore = xenstore_connect();
	xs = host->xenstore;
	pthread_mutex_unlock(&host->xenstore_lock);
	if (xs)
		return xs;
	if (errno == ENOENT || errno == ECONNREFUSED)
		error_set(error, CHAOS_ERROR_UNAVAILABLE,
			  "xenstored is not running, and XenStore guests need it");
	else
		error_errno(error, "cannot reach xenstored");
	return NULL;
}

struct xenstore_path xenstore_path(const char *format, ...)
{
	struct xenstore_path path;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(path.text, sizeof(path.text), format, arguments);
	va_end(arguments);
	return path;
}

bool xenstore_read(struct xs_handle *xs, const char *path, char *value, size_t size)
{
	unsigned int length;
	char *found = xs ? xs_read(xs, XBT_NULL, path, &length) : NULL;
	bool fits = found && length < size;

	if (fits)
		memcpy(value, found, length + 1);
	free(found);
	return fits;
}

static bool may_go_on(struct xenstore_writer *writer)
{
	if (!writer->xs)
		writer->failure = ECONNREFUSED;
	return !writer->failure;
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
	if (may_go_on(writer) && !xs_write(writer->xs, writer->transaction, below(writer, key).text,
					   value, strlen(value)))
		writer->failure = errno;
}

void xenstore_make(struct xenstore_writer *writer, const char *key, uint32_t domid,
		   enum xenstore_access access)
{
	/* The first names the owner, and what anyone who is not listed may do. */
	struct xs_permissions readable[] = { { 0, XS_PERM_NONE }, { domid, XS_PERM_READ } };
	struct xs_permissions owned[] = { { domid, XS_PERM_NONE }, { 0, XS_PERM_READ } };
	struct xenstore_path path = below(writer, key);

	if (may_go_on(writer) &&
	    (!xs_mkdir(writer->xs, writer->transaction, path.text) ||
	     !xs_set_permissions(writer->xs, writer->transaction, path.text,
				 access == XENSTORE_GUEST_READS ? readable : owned, 2)))
		writer->failure = errno;
}

int xenstore_result(const struct xenstore_writer *writer)
{
	errno = writer->failure;
	return errno ? -1 : 0;
}

int xenstore_transact(struct xs_handle *xs,
		      void (*change)(struct xenstore_writer *writer, const void *context),
		      const void *context)
{
	struct xenstore_writer writer = { .xs = xs };

	for (int try = 0; try < TRANSACTION_TRIES; try++) {
		writer.failure = 0;
		if (!may_go_on(&writer))
			break;
		writer.transaction = xs_transaction_start(xs);
		if (writer.transaction == XBT_NULL)
			return -1;
		change(&writer, context);
		if (!xs_transaction_end(xs, writer.transaction, writer.failure) && !writer.failure)
			writer.failure = errno;
		if (writer.failure != EAGAIN)
			break;
	}
	return xenstore_result(&writer);
}
