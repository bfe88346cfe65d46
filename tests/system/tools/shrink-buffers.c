// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: shrink-buffers PID
 *
 * Give a process's sockets the least room to receive in, so that a few uevents overflow it.
 */
#include <err.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/socket.h>

#define DESCRIPTORS 32

int main(int argc, char **argv)
{
	int process = argc == 2 ? pidfd_open(strtol(argv[1], NULL, 10), 0) : -1;
	const int least = 0;
	int shrunk = 0;

	for (int fd = 0; fd < DESCRIPTORS; fd++)
		shrunk += !setsockopt(pidfd_getfd(process, fd, 0), SOL_SOCKET, SO_RCVBUF, &least,
				      sizeof(least));
	if (!shrunk)
		errx(EXIT_FAILURE, "no such process, or it has no socket");
	return EXIT_SUCCESS;
}
