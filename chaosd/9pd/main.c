// SPDX-License-Identifier: BSD-2-Clause
/*
 * chaos-9pd: forks a file server for each request. The servers need nothing more of it, so it may
 * end or be restarted at any time. Its standard input may be the socket to listen on, or one
 * connection.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "confine.h"
#include "internal.h"
#include "log.h"
#include "transport.h"

struct server {
	struct share share;
	int listener; /* under noxs, and else -1 */
	struct backend *backend;
};

/* The request's other files are closed afterwards, as they lead out of the share. */
static int set_up(struct server *server, struct message *request, struct chaos_error *error)
{
	struct files *files = &request->files;
	struct noxs_ioc_device device;

	if (request->kind != REQUEST_SHARE)
		return error_unsupported(error, "chaos-9pd does not know this request");
	message_copy(request, TAG_DEVICE, &device, sizeof(device));
	prctl(PR_SET_NAME, formatted("9p-%u-%u", device.domid, device.id));
	server->share.writable = message_number(request, TAG_FLAGS) & SHARE_WRITABLE;
	server->listener = files_take(files, FILE_INPUT);
	if (server->listener < 0) {
		server->backend =
			backend_open(&server->share, device, files_take(files, FILE_RECORD), error);
		if (!server->backend)
			return -1;
	}
	return share_enter(&server->share, files_get(files, FILE_SHARE, 0), message_text(request, TAG_TEXT), error) ?:
		       confine(error);
}

static int answer(struct server *server, int client)
{
	cleanup_message struct message request = { 0 };
	struct chaos_error error;

	if (message_receive(client, &request))
		return -1;
	/* A client that has gone leaves its guest to be destroyed, and that ends the server. */
	if (!set_up(server, &request, &error)) {
		message_send(client, REPLY_DONE, NULL, NULL);
		return 0;
	}
	message_send(
		client, REPLY_ERROR,
		FIELDS(field_number(TAG_CODE, error.code), field_text(TAG_TEXT, error.message)),
		NULL);
	return -1;
}

static int serve(int client)
{
	struct server server = { 0 };

	setsid();
	if (answer(&server, client))
		return EXIT_FAILURE;
	close(client);
	if (server.backend)
		backend_serve(server.backend);
	else
		conduit_serve(&server.share, server.listener);
	return EXIT_SUCCESS;
}

static int serve_in_child(int client, int listener)
{
	pid_t child = fork();

	if (!child) {
		close_fd(&listener);
		_exit(serve(client));
	}
	close_fd(&client);
	return child < 0 ? report("cannot start a server: %m") : 0;
}

static int listen_alone(void)
{
	const struct sockaddr_un address = { AF_UNIX, SHARE_SOCKET };
	const struct sockaddr *generic = (const struct sockaddr *)&address;
	cleanup_close int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);

	if (fd >= 0 && !connect(fd, generic, sizeof(address)))
		return report("it is running already");
	umask(0077);
	mkdir(RUN_FOLDER, 0700);
	unlink(SHARE_SOCKET);
	if (fd < 0 || bind(fd, generic, sizeof(address)) || listen(fd, SOMAXCONN))
		return report("cannot listen on " SHARE_SOCKET ": %m");
	return take_fd(&fd);
}

static int serve_all(int listener)
{
	while (listener >= 0) {
		int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

		if (client >= 0)
			serve_in_child(client, listener);
		else if (errno != EINTR && errno != ECONNABORTED)
			return report("cannot take a request: %m");
	}
	return -1;
}

int main(int count, char **arguments)
{
	socklen_t size = sizeof(int);
	int is_listening;

	if (count > 1) {
		bool is_help = !strcmp(arguments[1], "--help");

		if (!strcmp(arguments[1], "--version"))
			return puts("chaos-9pd " CHAOS_VERSION) < 0;
		fputs("Usage: chaos-9pd\nServe the directories that chaos guests share with this host.\n",
		      is_help ? stdout : stderr);
		return is_help ? EXIT_SUCCESS : 2;
	}
	/* A daemon that starts it has blocked some. */
	sigprocmask(SIG_SETMASK, &(sigset_t){ 0 }, NULL);
	signal(SIGCHLD, SIG_IGN);
	if (chdir("/"))
		return EXIT_FAILURE;
	if (getsockopt(STDIN_FILENO, SOL_SOCKET, SO_ACCEPTCONN, &is_listening, &size))
		return !!serve_all(listen_alone());
	return !!(is_listening ? serve_all(STDIN_FILENO) : serve_in_child(STDIN_FILENO, -1));
}
