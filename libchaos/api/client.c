// SPDX-License-Identifier: BSD-2-Clause
#include "api/client.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/error.h"
#include "state/record_config.h"
#include "store/xenstore/mirror.h"
#include "xen/numa.h"

/* A chaosd that works may take long. One that a signal or a debugger has stopped gets this long. */
#define STOPPED_PATIENCE_MS 30000
#define LOOK_MS 100

static int connect_to_daemon(void)
{
	const struct sockaddr_un address = { AF_UNIX, MESSAGE_SOCKET };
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

static bool daemon_is_stopped(int socket)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return !getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) &&
	       process_is_stopped(peer.pid);
}

/* To cancel, it stops sending. chaosd then answers, and so says whether that came too late. */
static int await_reply(struct call *call)
{
	struct pollfd source = { .fd = call->socket, .events = POLLIN };

	for (int stopped_ms = 0; poll(&source, 1, LOOK_MS) <= 0;) {
		if (!call->is_cancelled && call->progress && call->progress(call->context, 0, 0))
			call->is_cancelled = !shutdown(call->socket, SHUT_WR);
		stopped_ms = daemon_is_stopped(call->socket) ? stopped_ms + LOOK_MS : 0;
		if (call->is_cancelled ? stopped_ms || call->leaves_at_once :
					 stopped_ms > STOPPED_PATIENCE_MS) {
			errno = call->is_cancelled ? ECANCELED : ETIMEDOUT;
			return -1;
		}
	}
	message_release(&call->reply);
	return message_receive(call->socket, &call->reply);
}

static enum client_result no_reply(struct chaos_error *error)
{
	if (errno == ECONNRESET) {
		error_set(error, CHAOS_ERROR_UNAVAILABLE, "chaosd stopped before it answered");
		return CLIENT_LOST;
	}
	if (errno == EPROTO)
		error_set(error, CHAOS_ERROR_UNAVAILABLE,
			  "chaosd is of another release than libchaos (restart it)");
	else if (errno == ETIMEDOUT)
		error_set(error, CHAOS_ERROR_TIMEOUT,
			  "chaosd has been held by a signal or a debugger for %d s",
			  STOPPED_PATIENCE_MS / 1000);
	else if (errno == ECANCELED)
		error_set(error, CHAOS_ERROR_CANCELLED, "interrupted");
	else
		error_errno(error, "cannot read chaosd's answer");
	return CLIENT_FAILED;
}

static enum client_result take_reply(struct call *call, bool wants_pools, struct chaos_error *error)
{
	const struct message *reply = &call->reply;
	uint32_t code;

	if (await_reply(call))
		return no_reply(error);
	if (reply->kind == REPLY_DONE || (reply->kind == REPLY_POOL && wants_pools))
		return CLIENT_DONE;
	code = message_number(reply, TAG_CODE);
	errno = EPROTO;
	if (reply->kind != REPLY_ERROR || !code || !*message_text(reply, TAG_TEXT))
		return no_reply(error);
	error_set(error, code, "%s", message_text(reply, TAG_TEXT));
	return CLIENT_FAILED;
}

enum client_result client_call(struct call *call, enum message_kind kind,
			       const struct field *fields, const struct files *files,
			       struct chaos_error *error)
{
	call->socket = connect_to_daemon();
	call->is_open = true;
	if (call->socket < 0 || message_send(call->socket, kind, fields, files))
		return not_sent(error);
	call->was_sent = true;
	return take_reply(call, kind == REQUEST_POOL_LIST, error);
}

enum client_result client_next(struct call *call, struct chaos_error *error)
{
	return take_reply(call, true, error);
}

void client_hang_up(struct call *call)
{
	message_release(&call->reply);
	if (call->is_open)
		close_fd(&call->socket);
}

enum client_result client_start(struct start *start, struct chaos_error *error)
{
	cleanup_call struct call call = { .progress = start->progress, .context = start->context };
	cleanup_free char *text = config_format(start->config, error);
	enum client_result result;
	struct steps steps;

	if (!text)
		return CLIENT_FAILED;
	result = client_call(&call, REQUEST_START,
			     FIELDS(field_text(TAG_SOURCE, start->source->name),
				    field_text(TAG_CONFIG, text),
				    field_number(TAG_FLAGS, start->flags),
				    field_text(TAG_LINEAGE, start->lineage)),
			     &start->files, error);
	if (result != CLIENT_DONE)
		return result;
	message_copy(&call.reply, TAG_RECORD, &start->guest, sizeof(start->guest));
	message_copy(&call.reply, TAG_STEPS, steps.ns, sizeof(steps.ns));
	steps_include(&start->steps, &steps);
	errno = EPROTO;
	return record_facts_are_sound(&start->guest) && store_of(&start->guest) ? CLIENT_DONE :
										  no_reply(error);
}

void client_announce(struct chaos_host *host, const struct record_facts *guest)
{
	cleanup_close int socket = connect_to_daemon();

	if (socket >= 0)
		message_send(socket, REQUEST_ADOPT, FIELDS(field_text(TAG_TOKEN, guest->token)),
			     NULL);
	else if (guest->store == CHAOS_STORE_NOXS)
		mirror_without_daemon(host, guest->domid);
}

bool client_release(const char *key)
{
	cleanup_close int socket = connect_to_daemon();

	return socket >= 0 &&
	       !message_send(socket, REQUEST_RELEASE, FIELDS(field_text(TAG_TEXT, key)), NULL);
}

/* Only chaosd builds guests while there are shells, so no other process minds the nodes. */
bool client_yield(struct pools *none, uint64_t pages, uint64_t nodes)
{
	cleanup_call struct call call = { 0 };

	(void)none;
	return nodes == NUMA_ALL_NODES &&
	       client_call(&call, REQUEST_YIELD, FIELDS(field_number(TAG_COUNT, pages)), NULL,
			   NULL) == CLIENT_DONE;
}

static int must_stop(void *reporter, uint64_t done, uint64_t total)
{
	(void)done;
	(void)total;
	return stream_report(reporter, NULL);
}

int client_tunnel(const char *destination, struct stream *reporter, struct chaos_error *error)
{
	cleanup_call struct call call = { .progress = must_stop,
					  .context = reporter,
					  .leaves_at_once = true };
	cleanup_files struct files theirs = { 0 };
	cleanup_close int ours = -1;
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_errno(error, "cannot make a socket");
	ours = ends[0];
	files_put(&theirs, FILE_INPUT, 0, ends[1]);
	if (client_call(&call, REQUEST_TUNNEL, FIELDS(field_text(TAG_HOST, destination)), &theirs,
			error) == CLIENT_DONE)
		return take_fd(&ours);
	return reporter->lease ? record_explain(reporter->lease, error) : -1;
}
