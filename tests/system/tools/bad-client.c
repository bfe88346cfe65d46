// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: bad-client stall COUNT    connect so often, print a line, and wait to be dropped
 *        bad-client text BYTES     ask chaosd for a guest with a config of that size
 *        bad-client files COUNT    or with that many open files
 *
 * The last two print chaosd's answer.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

#include "format/message.h"

#define CLIENTS_MAX 512
#define PASSED_MAX 253 /* the kernel's limit */

static int dial(void)
{
	const struct sockaddr_un address = { AF_UNIX, MESSAGE_SOCKET };
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);

	if (fd < 0 || connect(fd, (const struct sockaddr *)&address, sizeof(address)))
		err(EXIT_FAILURE, "cannot connect");
	return fd;
}

static void stall(size_t count)
{
	int clients[CLIENTS_MAX];
	char byte;

	for (size_t i = 0; i < count; i++)
		clients[i] = dial();
	puts("stalling");
	fflush(stdout);
	for (size_t i = 0; i < count; i++)
		while (read(clients[i], &byte, 1) > 0)
			;
}

static void ask(size_t size, size_t files)
{
	static char text[2 * CONFIG_TEXT_MAX];
	static union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(PASSED_MAX * sizeof(int))];
	} control;
	struct message_header header = { MESSAGE_MAGIC, MESSAGE_OLDEST, MESSAGE_NEWEST,
					 REQUEST_START };
	struct field_header source = { TAG_SOURCE, sizeof("kernel") },
			    config = { TAG_CONFIG, size % sizeof(text) + 1 };
	struct iovec parts[] = { { &header, sizeof(header) },
				 { &source, sizeof(source) },
				 { "kernel", source.size },
				 { &config, sizeof(config) },
				 { text, config.size } };
	struct msghdr packet = { .msg_iov = parts, .msg_iovlen = COUNT_OF(parts) };
	ssize_t length;
	int fd = dial();

	memset(text, ' ', config.size - 1);
	if (files) {
		/* Each is descriptor 0. */
		control.header.cmsg_len = CMSG_LEN(files * sizeof(int));
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		packet.msg_control = &control;
		packet.msg_controllen = CMSG_SPACE(files * sizeof(int));
	}
	if (sendmsg(fd, &packet, MSG_NOSIGNAL) < 0)
		err(EXIT_FAILURE, "cannot send");
	length = read(fd, text, sizeof(text));
	if (length <= 0)
		errx(EXIT_FAILURE, "no answer");
	/* The text of an error is its last field. */
	puts(text + sizeof(header) + 2 * sizeof(config) + sizeof(uint64_t));
}

int main(int argc, char **argv)
{
	size_t count = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;

	if (count && count <= CLIENTS_MAX && !strcmp(argv[1], "stall"))
		stall(count);
	else if (count && !strcmp(argv[1], "text"))
		ask(count, 0);
	else if (count && count <= PASSED_MAX && !strcmp(argv[1], "files"))
		ask(1, count);
	else
		errx(2, "bad arguments");
	return EXIT_SUCCESS;
}
