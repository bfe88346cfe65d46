// SPDX-License-Identifier: BSD-2-Clause
#include "xenstore/connection.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"

#define TRIES 2

int xenstore_socket(void)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	snprintf(address.sun_path, sizeof(address.sun_path), "%s", xs_daemon_socket());
	if (fd >= 0 &&
	    TEMP_FAILURE_RETRY(connect(fd, (const struct sockaddr *)&address, sizeof(address)))) {
		/* To callers, ENOENT means a missing key. */
		if (errno == ENOENT)
			errno = ECONNREFUSED;
		close_fd(&fd);
	}
	return fd;
}

/* Without the socket, libxenstore would use /dev/xen/xenbus, and wait there for ever. */
struct xs_handle *xenstore_connect(void)
{
	int probe = xenstore_socket();

	if (probe < 0)
		return NULL;
	close_fd(&probe);
	return xs_open(0);
}

/* The host's connection, or NULL with errno. Either way, give it back. */
static struct xs_handle *borrow(struct chaos_host *host)
{
	pthread_mutex_lock(&host->xenstore_lock);
	if (!host->xenstore)
		host->xenstore = xenstore_connect();
	return host->xenstore;
}

/*
 * After a failure of its own, even of malloc(), libxenstore closes its socket and opens no other.
 * Returns whether the request may have failed like that, and is worth a try on a new connection.
 */
static bool give_back(struct chaos_host *host, bool has_worked)
{
	int cause = errno;
	bool is_spoilt = host->xenstore && !has_worked && cause != ENOENT;

	if (is_spoilt) {
		xs_close(host->xenstore);
		host->xenstore = NULL;
	}
	pthread_mutex_unlock(&host->xenstore_lock);
	errno = cause;
	return is_spoilt;
}

int xenstore_check(struct chaos_host *host, struct chaos_error *error)
{
	bool is_there = borrow(host);

	give_back(host, is_there);
	if (is_there)
		return 0;
	if (errno == ECONNREFUSED)
		return error_set(error, CHAOS_ERROR_UNAVAILABLE,
				 "xenstored is not running, and XenStore guests need it");
	return error_errno(error, "cannot reach xenstored");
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

bool xenstore_read(struct chaos_host *host, const char *path, char *value, size_t size)
{
	unsigned int length, tries = TRIES;
	char *found;
	bool fits;

	do {
		struct xs_handle *xs = borrow(host);

		found = xs ? xs_read(xs, XBT_NULL, path, &length) : NULL;
	} while (give_back(host, found) && --tries);
	fits = found && length < size;
	if (fits)
		memcpy(value, found, length + 1);
	free(found);
	return fits;
}

char **xenstore_list(struct chaos_host *host, const char *path, unsigned int *count)
{
	unsigned int tries = TRIES;
	char **names;

	do {
		struct xs_handle *xs = borrow(host);

		names = xs ? xs_directory(xs, XBT_NULL, path, count) : NULL;
	} while (give_back(host, names) && --tries);
	return names;
}

int xenstore_introduce(struct chaos_host *host, uint32_t domid, uint64_t gfn, uint32_t port)
{
	struct xs_handle *xs = borrow(host);
	bool is_done = xs && xs_introduce_domain(xs, domid, gfn, port);

	give_back(host, is_done);
	return is_done ? 0 : -1;
}

void xenstore_resume(struct chaos_host *host, uint32_t domid)
{
	unsigned int tries = TRIES;
	bool is_done;

	do {
		struct xs_handle *xs = borrow(host);

		is_done = xs && xs_resume_domain(xs, domid);
	} while (give_back(host, is_done) && --tries);
}
