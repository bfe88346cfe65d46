// SPDX-License-Identifier: BSD-2-Clause
#include "streams.h"

#include <ctype.h>

#define READER_MS 2000

static char *decode(const char *text, size_t length, bool is_query)
{
	char *plain = text_new("%.*s", (int)length, text), *to = plain;

	for (const char *from = plain; *from; from++) {
		if (*from == '%' && isxdigit((uint8_t)from[1]) && isxdigit((uint8_t)from[2])) {
			*to++ = strtoul((char[]){ from[1], from[2], '\0' }, NULL, 16);
			from += 2;
		} else {
			*to++ = is_query && *from == '+' ? ' ' : *from;
		}
	}
	*to = '\0';
	return plain;
}

/* Of a URI such as file:///log or file:/log. */
static char *path_of(const char *uri)
{
	const char *path = strchr(uri, ':') + 1;

	path += starts_with(path, "//") ? 2 : 0;
	return decode(path, strcspn(path, "?"), false);
}

/* It is also open for reading, so that a client that goes away does not end the process. */
static int open_fifo(const char *path)
{
	struct patience patience = { .limit_ms = READER_MS };
	int writer, fd;

	/* What is written is lost if the FIFO is closed again before the client has opened it. */
	do
		writer = open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	while (writer < 0 && errno == ENXIO && !patience_nap(&patience));
	fd = open(path, O_RDWR | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	close_fd(&writer);
	return fd;
}

static int open_file(const char *path)
{
	make_parents(path);
	return open(path, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0644);
}

static int open_output(const char *name, struct chaos_error *error)
{
	cleanup_free char *path = NULL;
	int fd;

	if (*name != '/' && !starts_with(name, "file:/") && !starts_with(name, "fifo:/"))
		return error_invalid(error, "chaos cannot write a process's output to \"%.200s\"",
				     name);
	path = *name == '/' ? text_new("%s", name) : path_of(name);
	fd = starts_with(name, "file:") ? open_file(path) : open_fifo(path);
	return fd < 0 ? error_errno(error, "cannot open %.200s", path) : fd;
}

/* Each name and each value in the query is an argument. */
static int open_logger(struct streams *streams, const char *container, struct chaos_error *error)
{
	cleanup(list_free) struct vector arguments = { 0 };

	list_add(&arguments, path_of(streams->names[1]));
	for (const char *at = strchr(streams->names[1], '?'); at && at[1]; at = strchr(at, '&')) {
		size_t name = strcspn(++at, "=&"), value = strcspn(at + name, "&");

		list_add(&arguments, decode(at, name, true));
		list_add(&arguments, decode(at + name + !!value, value - !!value, true));
	}
	streams->logger = logger_start(arguments.items, container, streams->fds, error);
	return streams->logger < 0 ? -1 : 0;
}

int streams_open(struct streams *streams, const char *const names[3], bool has_terminal,
		 const char *container, struct chaos_error *error)
{
	*streams = (struct streams){ .fds = { -1, -1, -1 }, .input_keeper = -1 };
	for (int i = 0; i < 3; i++)
		streams->names[i] = text_new("%s", names[i]);
	if (starts_with(names[1], "binary:/"))
		return open_logger(streams, container, error);
	for (int i = 1; i < (has_terminal ? 2 : 3); i++) {
		if (!*names[i])
			continue;
		streams->fds[i] = open_output(names[i], error);
		if (streams->fds[i] < 0)
			return -1;
	}
	return 0;
}

/* A FIFO's end shows only once it has had a writer. */
int streams_open_input(struct streams *streams, struct chaos_error *error)
{
	if (!*streams->names[0])
		return 0;
	streams->fds[0] = open(streams->names[0], O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	if (streams->fds[0] >= 0)
		streams->input_keeper = reopen(streams->fds[0], O_WRONLY | O_NONBLOCK);
	if (streams->input_keeper < 0)
		return error_errno(error, "cannot open %.200s", streams->names[0]);
	if (streams->input_is_closed)
		streams_close_input(streams);
	return 0;
}

void streams_close_input(struct streams *streams)
{
	streams->input_is_closed = true;
	close_fd(&streams->input_keeper);
}

void streams_close_output(struct streams *streams)
{
	close_fd(&streams->fds[1]);
	close_fd(&streams->fds[2]);
}

void streams_finish_logger(struct streams *streams)
{
	if (streams->logger > 0)
		logger_finish(streams->logger);
	streams->logger = 0;
}

void streams_free(struct streams *streams)
{
	streams_close_output(streams);
	streams_finish_logger(streams);
	streams_close_input(streams);
	close_fd(&streams->fds[0]);
	for (int i = 0; i < 3; i++)
		free(streams->names[i]);
}
