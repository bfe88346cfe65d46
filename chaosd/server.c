// SPDX-License-Identifier: BSD-2-Clause
/*
 * The socket. Workers block in accept(), and one that gets a client leaves
 * another there, so a slow request or a stalled client holds up nobody else.
 */
#include <sys/socket.h>
#include <sys/un.h>

#include "chaosd.h"

/* Further clients wait in the socket's queue. */
#define WORKERS_MAX 128
/* Started at once, so that a lone client never waits for a thread to be made. */
#define WORKERS_FIRST 3
#define CLIENT_PATIENCE_S 5
#define ACCEPT_RETRY_US 100000

static struct {
	struct chaosd *daemon;
	int socket;
	pthread_mutex_t lock;
	bool stopping;
	unsigned int idle;
	unsigned int count;
	pthread_t workers[WORKERS_MAX];
} server = { .lock = PTHREAD_MUTEX_INITIALIZER };

static void *work(void *context);

/* Needs the lock. */
static int add_worker(struct chaos_error *error)
{
	if (thread_start(&server.workers[server.count], work, NULL, error))
		return -1;
	server.count++;
	server.idle++;
	return 0;
}

static void set_idle(bool idle)
{
	guard(&server.lock);
	server.idle += idle ? 1 : -1;
	if (!server.idle && !server.stopping && server.count < WORKERS_MAX)
		add_worker(NULL);
}

/* The socket's mode already says so. This holds even if an operator loosens it. */
static bool is_root(int client)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return !getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) && !peer.uid;
}

static void serve(int client)
{
	const struct timeval patience = { .tv_sec = CLIENT_PATIENCE_S };

	if (!is_root(client))
		return;
	setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	set_idle(false);
	request_serve(server.daemon, client);
	set_idle(true);
}

static void *work(UNUSED void *context)
{
	for (;;) {
		int client = accept4(server.socket, NULL, NULL, SOCK_CLOEXEC);

		if (client >= 0) {
			serve(client);
			close(client);
		} else if (errno == EINVAL) {
			return NULL; /* The socket is shut down, and its queue is empty. */
		} else if (errno != EINTR) {
			service_log("cannot accept a client: %m");
			usleep(ACCEPT_RETRY_US);
		}
	}
}

int server_start(struct chaosd *daemon, struct chaos_error *error)
{
	const struct sockaddr_un address = { AF_UNIX, MESSAGE_SOCKET };

	server.daemon = daemon;
	unlink(MESSAGE_SOCKET);
	server.socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	if (server.socket < 0 ||
	    bind(server.socket, (const struct sockaddr *)&address, sizeof(address)) ||
	    listen(server.socket, SOMAXCONN))
		return error_errno(error, "cannot listen on %s", MESSAGE_SOCKET);

	guard(&server.lock);
	while (server.count < WORKERS_FIRST)
		if (add_worker(error))
			return -1;
	return 0;
}

void server_stop(void)
{
	pthread_mutex_lock(&server.lock);
	server.stopping = true;
	pthread_mutex_unlock(&server.lock);

	unlink(MESSAGE_SOCKET);
	shutdown(server.socket, SHUT_RD);
	for (unsigned int i = 0; i < server.count; i++)
		pthread_join(server.workers[i], NULL);
	close_fd(&server.socket);
}
