// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: first-answer [-a] BRIDGE ADDRESS COMMAND [ARG...]
 *
 * Run a command that starts a daytime guest, and print the microseconds from the command's
 * start to the guest's first TCP answer, and that answer. With -a, its ARP announcement is the
 * answer.
 */
#include <arpa/inet.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "timing.h"

int main(int argc, char **argv)
{
	bool arp_only = argc > 1 && !strcmp(argv[1], "-a");
	struct in_addr guest;
	int announcements;
	char answer[ANSWER_SIZE] = "";
	double start, end;

	argc -= arp_only;
	argv += arp_only;
	if (argc < 4 || inet_pton(AF_INET, argv[2], &guest) != 1)
		errx(2, "usage: first-answer [-a] BRIDGE ADDRESS COMMAND [ARG...]");
	announcements = announcements_open(argv[1]);
	start = now_us();
	end = answer_await(announcements, guest, command_start(argv + 3), arp_only ? NULL : answer);
	printf("%.0f %.*s\n", end - start, (int)strcspn(answer, "\r\n"), answer);
	return EXIT_SUCCESS;
}
