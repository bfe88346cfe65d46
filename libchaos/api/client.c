// SPDX-License-Identifier: BSD-2-Clause
#include "api/client.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"

#define YIELD_PATIENCE_S 60

static int connect_to_daemon(void)
{
	const struct sockaddr_un address = { AF_UNIX, PROTOCOL_SOCKET };
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);

	if (fd >= 0 &&
	    TEMP_FAILURE_RETRY(connect(fd, (const struct sockaddr *)&address, sizeof(address))))
		close_fd(&fd);
	return fd;
}

static enum client_result not_sent(struct chaos_error *error)
{
	if (errno == ENOENT || errno == ECONNREFUSED || errno == EPIPE || errno == ECONNRESET) {
		error_set(error, CHAOS_ERROR_UNAVAILABLE, "chaosd is not running");
		return CLIENT_NO_DAEMON;
	}
	error_errno(error, "cannot reach chaosd");
	return CLIENT_FAILED;
}

enum client_result client_send_text(int *socket, struct message_header header, const char *text,
				    const struct guest_files *files, struct chaos_error *error)
{
	*socket = connect_to_daemon();
	if (*socket < 0 || message_send(*socket, &header, text, files))
		return not_sent(error);
	return CLIENT_DONE;
}

enum client_result client_send(int *socket, struct message_header header,
			       const struct chaos_config *config, const struct guest_files *files,
			       struct chaos_error *error)
{
	enum client_result result;
	char *text = config ? config_format(config, error) : NULL;

	*socket = -1;
	if (config && !text)
		return CLIENT_FAILED;
	result = client_send_text(socket, header, text, files, error);
	free(text);
	return result;
}

#define is_terminated(array) memchr(array, '\0', sizeof(array))

static bool is_sound(const struct message *reply, bool wants_pool)
{
	const struct message_header *header = &reply->header;
	const struct record_facts *facts = &header->guest.facts;

	switch (header->kind) {
	case REPLY_DONE:
		return facts->phase <= CHAOS_PHASE_ENDED && is_terminated(facts->token) &&
		       is_terminated(facts->uuid) && is_terminated(facts->predecessor) &&
		       is_terminated(facts->lineage) && is_terminated(facts->name) &&
		       is_terminated(facts->spare_name);
	case REPLY_ERROR:
		return header->number && *reply->text;
	case REPLY_POOL:
		return wants_pool && is_terminated(header->pool.failure);
	default:
		return false;
	}
}

/* As message_receive(). */
static int receive_sound(int socket, struct message *reply, bool wants_pool)
{
	if (message_receive(socket, reply))
		return -1;
	if (is_sound(reply, wants_pool))
		return 0;
	message_release(reply);
	errno = EPROTO;
	return -1;
}

static enum client_result receive(int socket, struct message *reply, bool wants_pool,
				  struct chaos_error *error)
{
	if (receive_sound(socket, reply, wants_pool)) {
		if (errno == ECONNRESET) {
			error_set(error, CHAOS_ERROR_UNAVAILABLE,
				  "chaosd stopped before it answered");
			return CLIENT_LOST;
		}
		if (errno == EPROTO)
			error_set(error, CHAOS_ERROR_UNAVAILABLE,
				  "chaosd is of another release than libchaos (restart it)");
		else
			error_errno(error, "cannot read chaosd's answer");
		return CLIENT_FAILED;
	}
	if (reply->header.kind != REPLY_ERROR)
		return CLIENT_DONE;
	error_set(error, reply->header.number, "%s", reply->text);
	message_release(reply);
	return CLIENT_FAILED;
}

enum client_result client_receive(int socket, struct message *reply, struct chaos_error *error)
{
	return receive(socket, reply, false, error);
}

enum client_result client_receive_pool(int socket, struct message *reply, struct chaos_error *error)
{
	return receive(socket, reply, true, error);
}

enum client_result client_create(const struct creation *creation, struct guest_status *guest,
				 struct chaos_error *error)
{
	struct message_header header = { .kind = creation->is_restore ? REQUEST_RESTORE :
									REQUEST_CREATE,
					 .number = creation->flags };
	enum client_result result;
	struct message reply;
	int socket;

	memcpy(header.lineage, creation->lineage, UUID_SIZE);
	result = client_send(&socket, header, creation->config, &creation->files, error);
	if (result == CLIENT_DONE)
		result = client_receive(socket, &reply, error);
	if (result == CLIENT_DONE) {
		*guest = reply.header.guest;
		steps_include(creation->steps, &reply.header.steps);
		message_release(&reply);
	}
	close_fd(&socket);
	return result;
}

void client_adopt(const char *token)
{
	struct message_header header = { .kind = REQUEST_ADOPT };
	int socket = connect_to_daemon();

	if (socket >= 0)
		message_send(socket, &header, token, NULL);
	close_fd(&socket);
}

bool client_yield(uint32_t mib)
{
	const struct message_header header = { .kind = REQUEST_YIELD, .number = mib };
	const struct timeval patience = { .tv_sec = YIELD_PATIENCE_S };
	struct message reply;
	int socket;
	bool is_done = client_send_text(&socket, header, NULL, NULL, NULL) == CLIENT_DONE &&
		       !setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)) &&
		       client_receive(socket, &reply, NULL) == CLIENT_DONE;

	if (is_done)
		message_release(&reply);
	close_fd(&socket);
	return is_done;
}
