// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: longest-silence [-f] ADDRESS COMMAND [ARG...]
 *
 * Ping a guest from before a command until after it. Print the microseconds that the
 * command took, and the longest that a ping waited for the next answer. It pings every 10 ms,
 * or with -f every millisecond.
 */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/ip.h>
#include <netinet/ip_icmp.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/pidfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PATIENCE_US 120e6

static double now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int start(char **words)
{
	pid_t command;

	if (posix_spawnp(&command, words[0], NULL, NULL, words, environ))
		errx(EXIT_FAILURE, "cannot run %s", words[0]);
	return pidfd_open(command, 0);
}

int main(int argc, char **argv)
{
	const struct icmphdr request = { .type = ICMP_ECHO, .checksum = (uint16_t)~ICMP_ECHO };
	struct pollfd sources[] = { { socket(AF_INET, SOCK_RAW | SOCK_CLOEXEC, IPPROTO_ICMP),
				      POLLIN, 0 },
				    { -1, POLLIN, 0 } };
	double started = 0, ended = 0, heard = now_us(), asked = 0, unanswered = 0, longest = 0;
	struct sockaddr_in guest = { .sin_family = AF_INET };
	unsigned char answer[256];
	const int is_fine = argc > 1 && !strcmp(argv[1], "-f"),
		  interval_us = is_fine ? 1000 : 10000;
	int status;

	argc -= is_fine;
	argv += is_fine;
	if (argc < 3 || !inet_aton(argv[1], &guest.sin_addr))
		errx(2, "usage: longest-silence [-f] ADDRESS COMMAND [ARG...]");
	if (sources[0].fd < 0 || connect(sources[0].fd, (struct sockaddr *)&guest, sizeof(guest)))
		err(EXIT_FAILURE, "cannot ping %s", argv[1]);
	while (!ended || heard < ended) {
		if (now_us() - heard > PATIENCE_US)
			errx(EXIT_FAILURE, "the guest does not answer");
		if (now_us() - asked >= interval_us) {
			send(sources[0].fd, &request, sizeof(request), 0);
			asked = now_us();
			unanswered = unanswered ?: asked;
		}
		poll(sources, 2, MAX(1, (int)(asked + interval_us - now_us()) / 1000 + 1));
		if (sources[0].revents && recv(sources[0].fd, answer, sizeof(answer), 0) > 0 &&
		    answer[sizeof(struct iphdr)] == ICMP_ECHOREPLY) {
			heard = now_us();
			if (started && unanswered)
				longest = MAX(longest, heard - unanswered);
			unanswered = 0;
			if (!started) {
				started = heard;
				sources[1].fd = start(argv + 2);
			}
		}
		if (sources[1].revents) {
			ended = now_us();
			sources[1].fd = -1;
			if (wait(&status) < 0 || status)
				errx(EXIT_FAILURE, "%s failed", argv[2]);
		}
	}
	printf("%.0f %.0f\n", ended - started, longest);
	return EXIT_SUCCESS;
}
