// SPDX-License-Identifier: BSD-2-Clause
/* Deciding that the guest is ready, and saying so. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "init.h"

#define PATIENCE_SECONDS 45 /* less than chaos waits by default */
#define IDLE_US US_PER_SECOND
/* Linux has no event for listen(). Looking this often adds at most 1/32 to the wait. */
#define POLL_FRACTION 32
#define MIN_POLL_US 500
#define QUIET_US 40000
#define SETTLE_US (2 * US_PER_SECOND)

#define TCP_LISTENING "0A"
#define UDP_UNCONNECTED "07"

enum listener {
	LISTENER_NONE,
	LISTENER_LOOPBACK,
	LISTENER_OPEN
};

/* /proc shows an address as little-endian words, in hexadecimal. */
static bool is_loopback(const char *address)
{
	if (strlen(address) == 8)
		return !strcmp(address + 6, "7F");
	return !strcmp(address, "00000000000000000000000001000000");
}

static enum listener scan_table(const char *path, const char *wanted_state, unsigned int port)
{
	static char table[8192];
	enum listener best = LISTENER_NONE;
	char *rest, *line;

	read_file(path, table, sizeof(table));
	for (line = strtok_r(table, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
		char *fields, *local, *state, *colon;

		strtok_r(line, " ", &fields);
		local = strtok_r(NULL, " ", &fields);
		strtok_r(NULL, " ", &fields);
		state = strtok_r(NULL, " ", &fields);
		if (!local || !state || strcmp(state, wanted_state) != 0)
			continue;
		colon = strchr(local, ':');
		if (!colon || (port && strtoul(colon + 1, NULL, 16) != port))
			continue;
		*colon = '\0';
		if (!is_loopback(local))
			return LISTENER_OPEN;
		best = LISTENER_LOOPBACK;
	}
	return best;
}

static enum listener find_listener(unsigned int port)
{
	static const char *const tables[][2] = {
		{ "/proc/net/tcp", TCP_LISTENING },
		{ "/proc/net/tcp6", TCP_LISTENING },
		{ "/proc/net/udp", UDP_UNCONNECTED },
		{ "/proc/net/udp6", UDP_UNCONNECTED },
	};
	enum listener best = LISTENER_NONE;

	for (size_t i = 0; i < ARRAY_SIZE(tables) && best != LISTENER_OPEN; i++) {
		enum listener found = scan_table(tables[i][0], tables[i][1], port);

		if (found != LISTENER_NONE)
			best = found;
	}
	return best;
}

/* The fourth field of loadavg starts with the number of tasks that can run, this one included. */
static bool others_are_running(void)
{
	char load[128];

	return read_file("/proc/loadavg", load, sizeof(load)) > 0 && !strstr(load, " 1/");
}

int64_t readiness_check(const struct settings *settings, struct ready_wait *wait)
{
	int64_t now = now_us(), elapsed = now - wait->started_us;
	enum listener listener;

	if (settings->ready == READY_START || !settings->argv[0])
		return 0;
	listener = find_listener(settings->port);
	if (listener == LISTENER_OPEN || (listener == LISTENER_LOOPBACK && settings->port))
		return 0;
	if (others_are_running())
		wait->busy_us = now;
	if (elapsed < PATIENCE_SECONDS * US_PER_SECOND &&
	    (settings->ready == READY_LISTEN || now - wait->busy_us < IDLE_US))
		return elapsed / POLL_FRACTION > MIN_POLL_US ? elapsed / POLL_FRACTION :
							       MIN_POLL_US;

	if (listener == LISTENER_LOOPBACK)
		say("the application listens only on the loopback address");
	else
		say("the application does not listen");
	return settings->ready == READY_AUTO ? 0 : READY_NEVER;
}

void readiness_await_idle(void)
{
	int64_t began = now_us(), busy = began;

	for (int64_t now = began; now - busy < QUIET_US && now - began < SETTLE_US;
	     now = now_us()) {
		if (others_are_running())
			busy = now;
		usleep(QUIET_US / 8);
	}
}

void readiness_report(void)
{
	int64_t now = now_us();

	network_announce();
	say("ready, %ld ms after the kernel's start", now / 1000);
	write_file("/sys/hypervisor/noxs/ready", "1");
}
