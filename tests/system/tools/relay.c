// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: relay TURN BYTES FAULT COMMAND [ARGUMENT...]
 *
 * For `chaos migrate -s`: pass a migration to COMMAND, and inject a fault once BYTES of
 * TURN have gone through. The two ends take turns, and the sender has the odd ones.
 * TURN may be "start", for the one that starts the guest, after however many live rounds.
 * FAULT is "cut", "flip" (a bit), "interrupt" or "kill" (the sender), or a shell command.
 */
#include <err.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "format/link.h"

static int start(char **words)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		err(EXIT_FAILURE, "socketpair");
	if (!fork()) {
		dup2(ends[1], STDIN_FILENO);
		dup2(ends[1], STDOUT_FILENO);
		execvp(words[0], words);
		err(EXIT_FAILURE, "%s", words[0]);
	}
	close(ends[1]);
	return ends[0];
}

/* Returns whether the link stays. */
static bool inject(const char *fault, char *byte)
{
	if (!strcmp(fault, "cut"))
		return false;
	if (!strcmp(fault, "flip")) {
		*byte ^= 1;
	} else if (!strcmp(fault, "interrupt")) {
		kill(getppid(), SIGINT);
	} else if (!strcmp(fault, "kill")) {
		kill(getppid(), SIGKILL);
		return false;
	} else {
		if (!fork()) {
			execl("/bin/sh", "sh", "-c", fault, NULL);
			err(EXIT_FAILURE, "sh");
		}
		wait(NULL);
	}
	return true;
}

static bool comes_start(void)
{
	uint32_t type = 0;

	recv(STDIN_FILENO, &type, sizeof(type), MSG_PEEK);
	return type == MIGRATE_START;
}

int main(int argc, char **argv)
{
	struct pollfd ends[] = { { .events = POLLIN }, { STDIN_FILENO, POLLIN, 0 } };
	long fault_turn, left, turn = 1;
	char buffer[65536];

	if (argc < 5)
		errx(2, "usage: relay TURN BYTES FAULT COMMAND [ARGUMENT...]");
	fault_turn = strtol(argv[1], NULL, 10);
	left = strtol(argv[2], NULL, 10);
	ends[0].fd = start(argv + 4);
	while (poll(ends, 2, -1) > 0) {
		int from = !ends[0].revents;
		bool is_counting;
		ssize_t size;

		if (from && turn % 2 == 0 && !strcmp(argv[1], "start") && comes_start())
			fault_turn = turn + 1;
		turn += turn % 2 != from;
		is_counting = turn == fault_turn && left >= 0;
		size = read(ends[from].fd, buffer,
			    is_counting && left && left < (long)sizeof(buffer) ? (size_t)left :
										 sizeof(buffer));
		if (size <= 0 || (is_counting && !left && !inject(argv[3], buffer)))
			break;
		left -= is_counting ? size : 0;
		/* Only the sender's going ends it: a receiver that has gone may have said why. */
		if (send(ends[!from].fd, buffer, size, MSG_NOSIGNAL) != size && !from)
			break;
	}
	return EXIT_SUCCESS;
}
