// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: first-answer [-a] BRIDGE ADDRESS COMMAND [ARG...]
 *
 * Run a command that starts a daytime guest, and print the microseconds from the
 * command's start to the guest's first TCP answer, and that answer.
 *
 * A SYN sent too early is lost and comes again only after a second, and probing
 * all along would take CPU time from what is being measured. So this connects
 * when the guest announces itself with ARP. In case that is lost, it also tries
 * on a fresh socket every RETRY_US once the command has exited.
 *
 * With -a, the announcement itself is the answer, and nothing connects.
 */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <net/if.h>
#include <netinet/if_ether.h>
#include <netpacket/packet.h>
#include <poll.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define DAYTIME_PORT 13
#define RETRY_US 2000
#define PATIENCE_US 60e6
#define ATTEMPTS 32 /* kept open, so that a slow answer is not thrown away */

enum {
	ANNOUNCEMENTS,
	COMMAND,
	FIRST_ATTEMPT
};

struct race {
	struct sockaddr_in guest;
	struct pollfd sources[FIRST_ATTEMPT + ATTEMPTS];
	unsigned int attempts;
	pid_t command; /* 0 once it has exited */
};

static double now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int listen_for_arp(const char *bridge)
{
	struct sockaddr_ll link = { .sll_family = AF_PACKET,
				    .sll_protocol = htons(ETH_P_ARP),
				    .sll_ifindex = if_nametoindex(bridge) };
	int fd = socket(AF_PACKET, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	if (fd < 0 || !link.sll_ifindex || bind(fd, (struct sockaddr *)&link, sizeof(link)))
		err(EXIT_FAILURE, "cannot listen on %s", bridge);
	return fd;
}

static bool guest_announced(struct race *race)
{
	struct ether_arp arp;

	return read(race->sources[ANNOUNCEMENTS].fd, &arp, sizeof(arp)) == sizeof(arp) &&
	       !memcmp(arp.arp_spa, &race->guest.sin_addr, sizeof(arp.arp_spa)) &&
	       !memcmp(arp.arp_spa, arp.arp_tpa, sizeof(arp.arp_spa));
}

static void attempt(struct race *race)
{
	struct pollfd *slot = &race->sources[FIRST_ATTEMPT + race->attempts++ % ATTEMPTS];

	if (slot->fd >= 0)
		close(slot->fd);
	slot->fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (slot->fd < 0 ||
	    (connect(slot->fd, (struct sockaddr *)&race->guest, sizeof(race->guest)) &&
	     errno != EINPROGRESS))
		err(EXIT_FAILURE, "cannot connect");
}

static void await_command(struct race *race)
{
	int status;

	if (race->command && (waitpid(race->command, &status, 0) < 0 || status))
		errx(EXIT_FAILURE, "the command failed");
	race->command = 0;
	race->sources[COMMAND].fd = -1;
}

static bool read_answer(struct race *race, char *answer, size_t size)
{
	for (struct pollfd *at = race->sources + FIRST_ATTEMPT;
	     at < race->sources + FIRST_ATTEMPT + ATTEMPTS; at++) {
		if (!at->revents)
			continue;
		if (read(at->fd, answer, size - 1) > 0)
			return true;
		close(at->fd);
		at->fd = -1;
	}
	return false;
}

int main(int argc, char **argv)
{
	const struct timespec retry = { .tv_nsec = RETRY_US * 1000L }, second = { .tv_sec = 1 };
	struct race race = { .guest = { .sin_family = AF_INET, .sin_port = htons(DAYTIME_PORT) } };
	bool arp_only = argc > 1 && !strcmp(argv[1], "-a");
	char answer[128] = "";
	double start, elapsed;

	argc -= arp_only;
	argv += arp_only;
	if (argc < 4 || inet_pton(AF_INET, argv[2], &race.guest.sin_addr) != 1)
		errx(2, "usage: first-answer [-a] BRIDGE ADDRESS COMMAND [ARG...]");
	for (int i = 0; i < FIRST_ATTEMPT + ATTEMPTS; i++)
		race.sources[i] = (struct pollfd){ .fd = -1, .events = POLLIN };
	race.sources[ANNOUNCEMENTS].fd = listen_for_arp(argv[1]);

	start = now_us();
	errno = posix_spawnp(&race.command, argv[3], NULL, NULL, argv + 3, environ);
	if (!errno)
		race.sources[COMMAND].fd = pidfd_open(race.command, 0);
	if (race.sources[COMMAND].fd < 0)
		err(EXIT_FAILURE, "cannot run %s", argv[3]);
	do {
		int ready = ppoll(race.sources, FIRST_ATTEMPT + ATTEMPTS,
				  race.command || arp_only ? &second : &retry, NULL);

		if (now_us() - start > PATIENCE_US)
			errx(EXIT_FAILURE, "the guest did not answer");
		if (race.sources[ANNOUNCEMENTS].revents ? guest_announced(&race) :
							  !ready && !race.command && !arp_only) {
			if (arp_only)
				break;
			attempt(&race);
		}
		if (race.sources[COMMAND].revents)
			await_command(&race);
	} while (!read_answer(&race, answer, sizeof(answer)));
	elapsed = now_us() - start;

	await_command(&race);
	printf("%.0f %.*s\n", elapsed, (int)strcspn(answer, "\r\n"), answer);
	return EXIT_SUCCESS;
}
