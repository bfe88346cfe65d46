// SPDX-License-Identifier: BSD-2-Clause
/*
 * A SYN sent too early is lost and comes again only after a second, and probing
 * all along would take CPU time from what is being measured. So this connects
 * when the guest announces itself with ARP. In case that is lost, it also tries
 * on a fresh socket every RETRY_US once the command has exited.
 */
#include "timing.h"

#include <err.h>
#include <errno.h>
#include <net/if.h>
#include <netinet/if_ether.h>
#include <netpacket/packet.h>
#include <poll.h>
#include <spawn.h>
#include <stdbool.h>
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
};

double now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

pid_t command_start(char *const *words)
{
	pid_t command;

	errno = posix_spawnp(&command, words[0], NULL, NULL, words, environ);
	if (errno)
		err(EXIT_FAILURE, "cannot run %s", words[0]);
	return command;
}

void command_finish(pid_t command)
{
	int status;

	if (command && (waitpid(command, &status, 0) < 0 || status))
		errx(EXIT_FAILURE, "the command failed");
}

int announcements_open(const char *bridge)
{
	struct sockaddr_ll link = { .sll_family = AF_PACKET,
				    .sll_protocol = htons(ETH_P_ARP),
				    .sll_ifindex = bridge ? if_nametoindex(bridge) : 0 };
	int fd = socket(AF_PACKET, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	if (fd < 0 || (bridge && !link.sll_ifindex) ||
	    bind(fd, (struct sockaddr *)&link, sizeof(link)))
		err(EXIT_FAILURE, "cannot listen on %s", bridge ?: "the vifs");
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

static bool read_answer(struct race *race, char answer[ANSWER_SIZE])
{
	for (struct pollfd *at = race->sources + FIRST_ATTEMPT;
	     at < race->sources + FIRST_ATTEMPT + ATTEMPTS; at++) {
		ssize_t size;

		if (!at->revents)
			continue;
		size = read(at->fd, answer, ANSWER_SIZE - 1);
		if (size > 0) {
			answer[size] = '\0';
			return true;
		}
		close(at->fd);
		at->fd = -1;
	}
	return false;
}

double answer_await(int announcements, struct in_addr guest, pid_t command,
		    char answer[ANSWER_SIZE])
{
	const struct timespec retry = { .tv_nsec = RETRY_US * 1000L }, second = { .tv_sec = 1 };
	struct race race = { .guest = { AF_INET, htons(DAYTIME_PORT), guest } };
	double start = now_us(), end;
	bool arp_only = !answer;

	for (int i = 0; i < FIRST_ATTEMPT + ATTEMPTS; i++)
		race.sources[i] = (struct pollfd){ .fd = -1, .events = POLLIN };
	race.sources[ANNOUNCEMENTS].fd = announcements;
	race.sources[COMMAND].fd = command ? pidfd_open(command, 0) : -1;
	do {
		int ready = ppoll(race.sources, FIRST_ATTEMPT + ATTEMPTS,
				  command || arp_only ? &second : &retry, NULL);

		if (now_us() - start > PATIENCE_US)
			errx(EXIT_FAILURE, "the guest did not answer");
		if (race.sources[ANNOUNCEMENTS].revents ? guest_announced(&race) :
							  !ready && !command && !arp_only) {
			if (arp_only)
				break;
			attempt(&race);
		}
		if (race.sources[COMMAND].revents) {
			command_finish(command);
			command = 0;
			close(race.sources[COMMAND].fd);
			race.sources[COMMAND].fd = -1;
		}
	} while (arp_only || !read_answer(&race, answer));
	end = now_us();

	command_finish(command);
	for (int i = COMMAND; i < FIRST_ATTEMPT + ATTEMPTS; i++)
		if (race.sources[i].fd >= 0)
			close(race.sources[i].fd);
	return end;
}
