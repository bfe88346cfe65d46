// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: one-request [-n] ADDRESS PORT [COMMAND [ARG...]]
 *
 * Print the microseconds from connect() to the first byte of the answer to an HTTP request. With
 * a command that starts the guest, add the time from its start to the guest's ARP announcement.
 * With -n there is no pause between the two: the request goes out at that announcement.
 */
#include <arpa/inet.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "timing.h"

int main(int argc, char **argv)
{
	static const char request[] = "GET / HTTP/1.0\r\n\r\n";
	struct sockaddr_in guest = { .sin_family = AF_INET };
	int fd = socket(AF_INET, SOCK_STREAM, 0);
	double start = 0, booting = 0;
	bool at_once = argc > 1 && !strcmp(argv[1], "-n");
	char byte;

	argc -= at_once;
	argv += at_once;
	if (argc < 3 || inet_pton(AF_INET, argv[1], &guest.sin_addr) != 1)
		errx(2, "usage: one-request [-n] ADDRESS PORT [COMMAND [ARG...]]");
	guest.sin_port = htons(strtol(argv[2], NULL, 10));
	if (argc > 3) {
		int announcements = announcements_open("xenbr0");

		start = now_us();
		booting =
			answer_await(announcements, guest.sin_addr, command_start(argv + 3), NULL);
		booting -= start;
		/* What the command left to do is not the request's. */
		if (!at_once)
			usleep(200000);
	}
	start = at_once && booting ? start + booting : now_us();
	if (fd < 0 || connect(fd, (struct sockaddr *)&guest, sizeof(guest)) ||
	    write(fd, request, sizeof(request) - 1) < 0 || read(fd, &byte, 1) != 1)
		err(EXIT_FAILURE, "no answer from %s", argv[1]);
	printf("%.0f\n", booting + now_us() - start);
	return EXIT_SUCCESS;
}
