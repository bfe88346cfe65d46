// SPDX-License-Identifier: BSD-2-Clause
/* What mirror/mirror.c does, for Linux. It serves one connection at a time. */
#include <arpa/inet.h>
#include <err.h>
#include <stdlib.h>
#include <unistd.h>

static char bytes[1 << 16], zeros[1 << 20];

static int open_port(int type, uint16_t port)
{
	const struct sockaddr_in own = { .sin_family = AF_INET, .sin_port = htons(port) };
	int fd = socket(AF_INET, type, 0);

	if (fd < 0 || bind(fd, &own, sizeof(own)) || (type == SOCK_STREAM && listen(fd, 1)))
		err(EXIT_FAILURE, "cannot open port %u", port);
	return fd;
}

static _Noreturn void echo(int fd)
{
	for (;;) {
		struct sockaddr_in from;
		ssize_t size =
			recvfrom(fd, bytes, sizeof(bytes), 0, &from, &(socklen_t){ sizeof(from) });

		if (size >= 0)
			sendto(fd, bytes, size, 0, &from, sizeof(from));
	}
}

static void serve(int fd)
{
	for (ssize_t size; (size = read(fd, bytes, sizeof(bytes))) > 0;)
		for (ssize_t i = 0; i < size && bytes[i] == '!'; i++)
			send(fd, zeros, sizeof(zeros), MSG_NOSIGNAL);
	close(fd);
}

int main(void)
{
	int datagrams = open_port(SOCK_DGRAM, 7), listener = open_port(SOCK_STREAM, 9);

	if (!fork())
		echo(datagrams);
	for (int fd; (fd = accept(listener, NULL, NULL)) >= 0;)
		serve(fd);
	err(EXIT_FAILURE, "cannot accept a connection");
}
