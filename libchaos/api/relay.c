// SPDX-License-Identifier: BSD-2-Clause
#include "api/relay.h"

#include <poll.h>
#include <sys/socket.h>

#include "base/error.h"
#include "base/system.h"
#include "api/client.h"
#include "format/link.h"

static int hand_over(int *socket, enum message_kind kind, const char *text, int in, int out,
		     struct chaos_error *error)
{
	const struct message_header header = { .kind = kind };
	const struct guest_files ends = { .image = { in, out } };

	return client_send_text(socket, header, text, &ends, error) == CLIENT_DONE ? 0 : -1;
}

static int await_reply(int socket, struct stream *reporter, struct chaos_error *error)
{
	struct pollfd source = { .fd = socket, .events = POLLIN };
	struct message reply;

	while (reporter && poll(&source, 1, STREAM_REPORT_MS) <= 0)
		if (stream_report(reporter, error))
			return -1;
	if (client_receive(socket, &reply, error) != CLIENT_DONE)
		return -1;
	message_release(&reply);
	return 0;
}

int relay_tunnel(const char *destination, struct stream *reporter, struct chaos_error *error)
{
	int ends[2], socket = -1, result;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_errno(error, "cannot make a socket");
	result = hand_over(&socket, REQUEST_TUNNEL, destination, ends[1], -1, error);
	close_fd(&ends[1]);
	if (result || await_reply(socket, reporter, error))
		close_fd(&ends[0]);
	close_fd(&socket);
	return ends[0];
}

int chaos_migration_receive(int in, int out, struct chaos_error *error)
{
	struct chaos_error cause;
	int socket, result = hand_over(&socket, REQUEST_RECEIVE, NULL, in, out, &cause);

	if (result) {
		struct link link;

		link_open(&link, in, out, "the sender");
		link_refuse(&link, &cause);
		link_release(&link);
	} else {
		result = await_reply(socket, NULL, &cause);
	}
	close_fd(&socket);
	return result ? error_set(error, cause.code, "%s", cause.message) : 0;
}
