// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: on HOST COMMAND [ARGUMENT...]
 *        on --serve HOST
 *
 * Run a command on one of the lab's two hosts. There is no authentication, as
 * only they are on the link. The client sends a port and the command's words.
 * The server connects to that port for each standard stream, and answers with
 * the exit status.
 */
#include <err.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define NETWORK 0xc6130000 /* 198.19.0.0 */
#define PORT 514
#define STREAMS 3
#define WORDS_MAX 256
#define BROKEN 255 /* as for ssh */

struct copy {
	int from, to;
	pthread_t thread;
};

static struct sockaddr_in address_of(const char *host)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons(PORT) };

	if (strcmp(host, "lab") != 0 && strcmp(host, "peer") != 0)
		errx(BROKEN, "the hosts are lab and peer, not \"%s\"", host);
	address.sin_addr.s_addr = htonl(NETWORK + (strcmp(host, "lab") ? 2 : 1));
	return address;
}

static int open_socket(void)
{
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), yes = 1;

	if (fd < 0 || setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof(yes)))
		err(BROKEN, "socket");
	return fd;
}

static int connect_to(const struct sockaddr_in *address)
{
	int fd = open_socket();

	if (connect(fd, (const struct sockaddr *)address, sizeof(*address)))
		err(BROKEN, "cannot connect");
	return fd;
}

static int listen_on(struct sockaddr_in *address)
{
	socklen_t size = sizeof(*address);
	int fd = open_socket();

	if (bind(fd, (struct sockaddr *)address, size) || listen(fd, SOMAXCONN) ||
	    getsockname(fd, (struct sockaddr *)address, &size))
		err(BROKEN, "cannot listen");
	return fd;
}

static void *run_copy(void *context)
{
	const struct copy *copy = context;
	char buffer[65536];
	ssize_t size, written = 1;

	while (written > 0 && (size = read(copy->from, buffer, sizeof(buffer))) > 0)
		for (ssize_t done = 0; done < size && written > 0; done += written)
			written = write(copy->to, buffer + done, size - done);
	if (copy->from == STDIN_FILENO)
		shutdown(copy->to, SHUT_WR);
	else
		close(copy->from);
	return NULL;
}

static int ask(const char *host, char **words)
{
	struct sockaddr_in server = address_of(host), own = { .sin_family = AF_INET };
	int listener = listen_on(&own), control = connect_to(&server);
	static struct copy copies[STREAMS];
	unsigned char status = BROKEN;

	signal(SIGPIPE, SIG_IGN);
	send(control, &own.sin_port, sizeof(own.sin_port), MSG_MORE);
	for (; *words; words++)
		send(control, *words, strlen(*words) + 1, MSG_MORE);
	shutdown(control, SHUT_WR);
	for (int i = 0; i < STREAMS; i++) {
		int fd = accept(listener, NULL, NULL);

		copies[i] = (struct copy){ .from = i ? fd : i, .to = i ? i : fd };
		if (fd < 0 || pthread_create(&copies[i].thread, NULL, run_copy, &copies[i]))
			err(BROKEN, "cannot pass a stream on");
	}
	pthread_join(copies[STDOUT_FILENO].thread, NULL);
	pthread_join(copies[STDERR_FILENO].thread, NULL);
	return read(control, &status, 1) == 1 ? status : BROKEN;
}

static int answer(int control, struct sockaddr_in *client)
{
	static char text[65536];
	char *words[WORDS_MAX + 1] = { text };
	unsigned char result;
	int status = 0;
	ssize_t size;

	recv(control, &client->sin_port, sizeof(client->sin_port), MSG_WAITALL);
	size = recv(control, text, sizeof(text) - 1, MSG_WAITALL);
	for (ssize_t at = 0, count = 0; at < size && count < WORDS_MAX; at += strlen(text + at) + 1)
		words[count++] = text + at;
	signal(SIGCHLD, SIG_DFL);
	if (!fork()) {
		setsid();
		for (int i = 0; i < STREAMS; i++)
			dup2(connect_to(client), i);
		execvp(words[0], words);
		err(127, "%s", words[0]);
	}
	wait(&status);
	result = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	return write(control, &result, 1) != 1;
}

static _Noreturn void serve(const char *host)
{
	struct sockaddr_in address = address_of(host);
	int listener = listen_on(&address);

	/* The shell that starts this in the background has it ignore these. */
	signal(SIGINT, SIG_DFL);
	signal(SIGQUIT, SIG_DFL);
	signal(SIGCHLD, SIG_IGN);
	for (;;) {
		socklen_t size = sizeof(address);
		int control = accept4(listener, (struct sockaddr *)&address, &size, SOCK_CLOEXEC);

		if (control >= 0 && !fork())
			exit(answer(control, &address));
		close(control);
	}
}

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(BROKEN, "usage: on HOST COMMAND [ARGUMENT...]");
	if (!strcmp(argv[1], "--serve"))
		serve(argv[2]);
	return ask(argv[1], argv + 2);
}
