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
	if (errno == ECONNREFUSED)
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

char **xenstore_list(struct chaos_host *host, const char *path, unsigned int *count)
{
	struct xs_handle *xs = xenstore_of(host, NULL);

	return xs ? xs_directory(xs, XBT_NULL, path, count) : NULL;
}
