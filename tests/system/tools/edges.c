// SPDX-License-Identifier: BSD-2-Clause
/* With a conduit to an echo as its input: talk by EPOLLET, where a short read means that all is
 * read. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#define ROUNDS 3
#define PATIENCE_MS 20000

int main(void)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };
	int events = epoll_create1(0);
	char bytes[16];

	if (epoll_ctl(events, EPOLL_CTL_ADD, STDIN_FILENO, &event))
		err(EXIT_FAILURE, "epoll_ctl");
	for (int round = 1; round <= ROUNDS; round++)
		if (write(STDIN_FILENO, "x", 1) != 1 ||
		    epoll_wait(events, &event, 1, PATIENCE_MS) != 1 ||
		    read(STDIN_FILENO, bytes, sizeof(bytes)) != 1)
			errx(EXIT_FAILURE, "no answer came in round %d", round);
	puts("each answer came");
	return 0;
}
