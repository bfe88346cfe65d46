// SPDX-License-Identifier: BSD-2-Clause
/*
 * Reaching `chaosd --run-script`. A child would have its parent's sandbox, so systemd starts one
 * for each connection to its socket. Without systemd there is no sandbox, and a child will do.
 */
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device/script.h"

/* It may have to wait for an earlier script of the same device. */
#define ANSWER_MS ((2 * SCRIPT_TIMEOUT_MAX_S + 60) * 1000)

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

/* Returns an errno. In a session of its own, it outlasts a Ctrl-C and finishes its script. */
static int spawn(pid_t *child, int socket)
{
	static const char programs[][24] = { "chaosd", "/usr/local/sbin/chaosd",
					     "/usr/sbin/chaosd" };
	char *const arguments[] = { "chaosd-script", SCRIPT_ARGUMENT, NULL };
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int failure = ENOENT;

	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
	if (posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO) ||
	    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) ||
	    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO) ||
	    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1))
		failure = ENOMEM;
	for (size_t i = 0; failure == ENOENT && i < COUNT_OF(programs); i++)
		failure =
			posix_spawnp(child, programs[i], &actions, &attributes, arguments, environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

static int reach(struct runner *runner, struct chaos_error *error)
{
	const struct sockaddr_un address = { AF_UNIX, SCRIPT_SOCKET };
	int ends[2];

	runner->socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	if (runner->socket >= 0 &&
	    !TEMP_FAILURE_RETRY(
		    connect(runner->socket, (const struct sockaddr *)&address, sizeof(address))))
		return 0;
	close_fd(&runner->socket);
	if (errno != ENOENT && errno != ECONNREFUSED)
		return error_errno(error, "cannot reach " SCRIPT_SOCKET);
	/* Each of our units has NoNewPrivileges=. */
	if (prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) > 0 && !access("/run/systemd/system", F_OK))
		return error_unavailable(
			error, "chaos-script.socket is not running, and hotplug scripts need it");
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return error_errno(error, "cannot make a socket");
	runner->socket = ends[0];
	errno = spawn(&runner->child, ends[1]);
	close_fd(&ends[1]);
	return runner->child ? 0 : error_errno(error, "cannot start chaosd to run its script");
}

int script_call(enum message_kind kind, struct noxs_ioc_device device, struct chaos_error *error)
{
	cleanup(finish) struct runner runner = { .socket = -1 };
	cleanup_message struct message reply = { 0 };
	struct pollfd answer = { .events = POLLIN };

	if (reach(&runner, error))
		return -1;
	answer.fd = runner.socket;
	if (message_send(runner.socket, kind,
			 FIELDS(field_bytes(TAG_DEVICE, &device, sizeof(device))), NULL) ||
	    TEMP_FAILURE_RETRY(poll(&answer, 1, ANSWER_MS)) <= 0 ||
	    message_receive(runner.socket, &reply))
		return error_unavailable(error, "the chaosd that runs its script gave no answer");
	if (reply.kind == REPLY_DONE)
		return 0;
	return error_set(error, message_number(&reply, TAG_CODE) ?: CHAOS_ERROR_SYSTEM, "%s",
			 message_text(&reply, TAG_TEXT));
}
