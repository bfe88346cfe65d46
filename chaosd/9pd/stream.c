// SPDX-License-Identifier: BSD-2-Clause
#include "stream.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "internal.h"

struct connection *connection_open(struct share *share, int fd)
{
	struct connection *connection =
		fcntl(fd, F_SETFL, O_NONBLOCK) ? NULL : calloc(1, sizeof(*connection));

	if (!connection) {
		close_fd(&fd);
		return NULL;
	}
	connection->fd = fd;
	connection->session.share = share;
	return connection;
}

void connection_close(struct connection *connection)
{
	session_end(&connection->session);
	close(connection->fd);
	free(connection);
}

static bool owes_reply(const struct connection *connection)
{
	return connection->sent < connection->reply_size;
}

short connection_events(const struct connection *connection)
{
	return owes_reply(connection) ? POLLOUT : POLLIN;
}

static bool advance(size_t *position, ssize_t count)
{
	if (count > 0)
		*position += count;
	return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

static bool send_reply(struct connection *connection)
{
	return advance(&connection->sent,
		       write(connection->fd, connection->reply + connection->sent,
			     connection->reply_size - connection->sent));
}

static bool receive(struct connection *connection)
{
	return advance(&connection->received,
		       read(connection->fd, connection->requests + connection->received,
			    sizeof(connection->requests) - connection->received));
}

bool connection_serve(struct connection *connection)
{
	uint32_t size;

	if (!(owes_reply(connection) ? send_reply(connection) : receive(connection)))
		return false;
	while (!owes_reply(connection) && connection->received >= sizeof(size)) {
		memcpy(&size, connection->requests, sizeof(size));
		if (!wire_size_is_valid(size))
			return false;
		if (connection->received < size)
			break;
		connection->sent = 0;
		connection->reply_size = session_answer(&connection->session, connection->requests,
							connection->reply);
		connection->received -= size;
		memmove(connection->requests, connection->requests + size, connection->received);
		if (!send_reply(connection))
			return false;
	}
	return true;
}
