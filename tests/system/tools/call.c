// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: call NAME TIMEOUT-MS [BYTES | PROGRAM]
 *
 * Connect to a conduit, and print "open". Then print what comes until its end, or with BYTES send
 * that many and check that they come back, or run PROGRAM with the conduit as its input.
 */
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "chaos.h"

static void copy_to_the_end(int fd)
{
	char buffer[4096];
	ssize_t size;

	while ((size = read(fd, buffer, sizeof(buffer))) > 0)
		fwrite(buffer, 1, size, stdout);
	if (size)
		err(EXIT_FAILURE, "read");
	if (write(fd, "", 1) >= 0 || errno != EPIPE)
		errx(EXIT_FAILURE, "a write after the end did not give EPIPE");
	puts("end");
}

static size_t moved(ssize_t size)
{
	if (size < 0 && errno == EAGAIN)
		return 0;
	if (size <= 0)
		err(EXIT_FAILURE, "the stream broke off");
	return size;
}

static void check_echo(int fd, size_t count)
{
	char *out = malloc(count), *in = malloc(count);
	size_t sent = 0, received = 0;

	if (!out || !in || fcntl(fd, F_SETFL, O_NONBLOCK))
		err(EXIT_FAILURE, "cannot start");
	for (size_t i = 0; i < count; i++)
		out[i] = (char)(i * 2654435761U >> 24);
	while (received < count) {
		struct pollfd ready = { fd, POLLIN | (sent < count ? POLLOUT : 0), 0 };

		poll(&ready, 1, -1);
		if (ready.revents & POLLOUT)
			sent += moved(write(fd, out + sent, count - sent));
		if (ready.revents & POLLIN)
			received += moved(read(fd, in + received, count - received));
	}
	printf("%zu bytes came back %s\n", count, memcmp(in, out, count) ? "damaged" : "intact");
	free(in);
	free(out);
}

int main(int argc, char **argv)
{
	struct chaos_error error;
	struct chaos_host *host = chaos_host_open(&error);
	int fd = -1;

	if (argc < 3)
		errx(2, "usage: call NAME TIMEOUT-MS [BYTES | PROGRAM]");
	if (host)
		fd = chaos_conduit_connect(host, argv[1], (int)strtol(argv[2], NULL, 10), &error);
	chaos_host_close(host);
	if (fd < 0)
		errx(EXIT_FAILURE, "%s", error.message);
	puts("open");
	fflush(stdout);
	if (argc > 3 && !isdigit((unsigned char)*argv[3])) {
		dup2(fd, STDIN_FILENO);
		execvp(argv[3], argv + 3);
		err(EXIT_FAILURE, "%s", argv[3]);
	}
	if (argc > 3)
		check_echo(fd, strtoul(argv[3], NULL, 10));
	else
		copy_to_the_end(fd);
	return close(fd);
}
