// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: handshakes ADDRESS CLIENTS REQUESTS
 *
 * Each client has a server of its own, at the address after the last one's. It fetches / by HTTPS
 * again and again, each time with a full handshake, until they have made REQUESTS together. Print
 * the microseconds that this took, and fail on a wrong answer.
 */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <openssl/ssl.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "../timing.h"

#define REQUEST "GET / HTTP/1.0\r\n\r\n"
#define PATIENCE_MS 60000

struct client {
	struct sockaddr_in server;
	SSL *tls;
	bool has_asked;
};

static SSL_CTX *context;
static int waits;

static void call(struct client *client)
{
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
	struct epoll_event wait = { EPOLLIN | EPOLLOUT | EPOLLET, { client } };

	client->tls = SSL_new(context);
	client->has_asked = false;
	if (fd < 0 || !client->tls || !SSL_set_fd(client->tls, fd) ||
	    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int)) ||
	    (connect(fd, &client->server, sizeof(client->server)) && errno != EINPROGRESS) ||
	    epoll_ctl(waits, EPOLL_CTL_ADD, fd, &wait))
		err(EXIT_FAILURE, "cannot call %s", inet_ntoa(client->server.sin_addr));
	SSL_set_connect_state(client->tls);
}

/* Returns whether it has its answer, and has hung up. */
static bool go_on(struct client *client)
{
	char answer[4096] = "";
	int result = client->has_asked ? 1 : SSL_write(client->tls, REQUEST, strlen(REQUEST));

	client->has_asked = result > 0;
	if (client->has_asked)
		result = SSL_read(client->tls, answer, sizeof(answer) - 1);
	if (result <= 0 && (SSL_want_read(client->tls) || SSL_want_write(client->tls)))
		return false;
	if (!strstr(answer, " 200 OK\r\n"))
		errx(EXIT_FAILURE, "%s gave no page", inet_ntoa(client->server.sin_addr));
	close(SSL_get_fd(client->tls));
	SSL_free(client->tls);
	return true;
}

int main(int argc, char **argv)
{
	static struct client clients[4096];
	struct in_addr first;
	long count = argc == 4 ? strtol(argv[2], NULL, 10) : 0, requests, started = 0;
	double start;

	if (count < 1 || count > 4096 || inet_pton(AF_INET, argv[1], &first) != 1)
		errx(2, "usage: handshakes ADDRESS CLIENTS REQUESTS");
	requests = strtol(argv[3], NULL, 10);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ count + 16, count + 16 });
	context = SSL_CTX_new(TLS_client_method());
	if (!context || !SSL_CTX_set1_groups_list(context, "X25519"))
		errx(EXIT_FAILURE, "cannot set up TLS");
	waits = epoll_create1(0);

	start = now_us();
	for (; started < count; started++) {
		clients[started].server = (struct sockaddr_in){
			AF_INET, htons(443), { htonl(ntohl(first.s_addr) + started) }, { 0 }
		};
		call(&clients[started]);
	}
	for (long left = requests; left > 0;) {
		struct epoll_event event;

		if (epoll_wait(waits, &event, 1, PATIENCE_MS) < 1)
			errx(EXIT_FAILURE, "%ld requests got no answer", left);
		if (!go_on(event.data.ptr))
			continue;
		left--;
		if (started++ < requests)
			call(event.data.ptr);
	}
	printf("%.0f\n", now_us() - start);
	return EXIT_SUCCESS;
}
