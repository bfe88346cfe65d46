// SPDX-License-Identifier: BSD-2-Clause
#include "device/helper.h"
#include "base/program.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

struct runner {
	int socket;
	pid_t child; /* or 0 */
};

static void finish(struct runner *runner)
{
	close_fd(&runner->socket);
	if (runner->child)
		TEMP_FAILURE_RETRY(waitpid(runner->child, NULL, 0));
}

/* Returns an errno. In a session of its own, it outlasts a Ctrl-C and finishes its work. */
static int spawn(const struct helper *helper, pid_t *child, int socket)
{
	char *const arguments[] = { (char *)helper->title, (char *)helper->argument, NULL };

	return program_spawn(child, helper->program, arguments, -1, (int[]){ socket, -1, -1 },
			     POSIX_SPAWN_SETSID);
}

static int reach(const struct helper *helper, struct runner *runner, struct chaos_error *error)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int ends[2];

	snprintf(address.sun_path, sizeof(address.sun_path), "%s", helper->socket);
	runner->socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	if (runner->socket >= 0 &&
	    !TEMP_FAILURE_RETRY(
		    connect(runner->socket, (const struct sockaddr *)&address, sizeof(address))))
		return 0;
	close_fd(&runner->socket);
	if (errno != ENOENT && errno != ECONNREFUSED)
		return error_errno(error, "cannot reach %s", helper->socket);
	/* Each of our units has NoNewPrivileges=. */
	if (prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) > 0 && !access("/run/systemd/system", F_OK))
		return error_unavailable(error, "%s is not running, and %s need it", helper->unit,
					 helper->users);
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return error_errno(error, "cannot make a socket");
	runner->socket = ends[0];
	errno = spawn(helper, &runner->child, ends[1]);
	close_fd(&ends[1]);
	return runner->child ? 0 : error_errno(error, "cannot start %s", helper->name);
}

int helper_call(const struct helper *helper, enum message_kind kind, const struct field *fields,
		const struct files *files, struct chaos_error *error)
{
	cleanup(finish) struct runner runner = { .socket = -1 };
	cleanup_message struct message reply = { 0 };
	struct pollfd answer = { .events = POLLIN };

	if (reach(helper, &runner, error))
		return -1;
	answer.fd = runner.socket;
	if (message_send(runner.socket, kind, fields, files) ||
	    TEMP_FAILURE_RETRY(poll(&answer, 1, helper->answer_ms)) <= 0 ||
	    message_receive(runner.socket, &reply))
		return error_unavailable(error, "%s gave no answer", helper->name);
	if (reply.kind == REPLY_DONE)
		return 0;
	return error_set(error, message_number(&reply, TAG_CODE) ?: CHAOS_ERROR_SYSTEM, "%s",
			 message_text(&reply, TAG_TEXT));
}
