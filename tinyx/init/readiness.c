// SPDX-License-Identifier: BSD-2-Clause
/* Deciding that the guest is ready, and saying so. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "init.h"

#define DEFAULT_TIMEOUT_MS 60000 /* how long chaos waits, unless it says otherwise */
#define IDLE_US US_PER_SECOND
/* Linux has no event for listen(). Looking this often adds at most 1/32 to the wait. */
#define POLL_FRACTION 32
#define MIN_POLL_US 500
#define MAX_POLL_US 250000
#define FIRST_LOOK_US 20000
#define QUIET_US 40000
#define SETTLE_US (2 * US_PER_SECOND)

#define TCP_LISTENING "0A"
#define UDP_UNCONNECTED "07"
#define FIRST_EPHEMERAL_PORT 32768

/* /proc shows an address as little-endian words, in hexadecimal. */
static bool is_loopback(const char *address)
{
	if (strlen(address) == 8)
		return !strcmp(address + 6, "7F");
	return !strcmp(address, "00000000000000000000000001000000");
}

/* The fourth field of loadavg starts with the number of tasks that can run, this one included. */
static bool others_are_running(void)
{
	char load[128];

	return read_file("/proc/loadavg", load, sizeof(load)) > 0 && !strstr(load, " 1/");
}

/* A client has such a socket for a moment, as in getaddrinfo(). A server keeps it when idle. */
static bool may_be_passing(const char *state, unsigned long port)
{
	return !strcmp(state, UDP_UNCONNECTED) && port >= FIRST_EPHEMERAL_PORT &&
	       others_are_running();
}

static enum listener scan_table(const char *path, const char *wanted_state, unsigned int port)
{
	static char table[8192];
	enum listener best = LISTENER_NONE;
	char *rest, *line;

	read_file(path, table, sizeof(table));
	for (line = strtok_r(table, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
		char *fields, *local, *state, *colon;
		unsigned long bound;

		strtok_r(line, " ", &fields);
		local = strtok_r(NULL, " ", &fields);
		strtok_r(NULL, " ", &fields);
		state = strtok_r(NULL, " ", &fields);
		if (!local || !state || strcmp(state, wanted_state) != 0)
			continue;
		colon = strchr(local, ':');
		bound = colon ? strtoul(colon + 1, NULL, 16) : 0;
		if (!bound || (port ? bound != port : may_be_passing(state, bound)))
			continue;
		*colon = '\0';
		if (!is_loopback(local))
			return LISTENER_OPEN;
		best = LISTENER_LOOPBACK;
	}
	return best;
}

/* Linux walks a hash table that is sized for `maxmem` to list even no socket. */
static bool counts_none(const char *path, const char *line)
{
	char counts[512];

	return read_file(path, counts, sizeof(counts)) > 0 && strstr(counts, line);
}

static enum listener find_listener(unsigned int port)
{
	static const struct {
		const char *path, *state, *counts, *none;
	} tables[] = {
		{ "/proc/net/tcp", TCP_LISTENING, "/proc/net/sockstat", "TCP: inuse 0" },
		{ "/proc/net/tcp6", TCP_LISTENING, "/proc/net/sockstat6", "TCP6: inuse 0" },
		{ "/proc/net/udp", UDP_UNCONNECTED, "/proc/net/sockstat", "UDP: inuse 0" },
		{ "/proc/net/udp6", UDP_UNCONNECTED, "/proc/net/sockstat6", "UDP6: inuse 0" },
	};
	enum listener best = LISTENER_NONE;

	for (size_t i = 0; i < ARRAY_SIZE(tables) && best != LISTENER_OPEN; i++) {
		enum listener found;

		if (counts_none(tables[i].counts, tables[i].none))
			continue;
		found = scan_table(tables[i].path, tables[i].state, port);
		if (found != LISTENER_NONE)
			best = found;
	}
	return best;
}

/* An application that is still busy by then is taken for a job, in time for whoever waits. */
static bool is_out_of_time(int64_t elapsed_us)
{
	int64_t timeout_ms = elapsed_us / 1000 * 4 / 3;
	char text[16];

	if (timeout_ms < DEFAULT_TIMEOUT_MS)
		return false;
	read_file(NOXS_FOLDER "/ready_timeout_ms", text, sizeof(text));
	return timeout_ms >= strtol(text, NULL, 10);
}

/* chaos quotes the last such line if its time runs out. */
static void say_what_is_awaited(const struct settings *settings, enum listener listener)
{
	if (settings->port)
		say("waiting for the application to listen on port %u", settings->port);
	else if (listener == LISTENER_LOOPBACK)
		say("waiting for the application to listen on more than the loopback address");
	else if (settings->ready == READY_LISTEN)
		say("waiting for the application to listen");
	else
		say("waiting for the application to listen or to be idle");
}

int64_t readiness_check(const struct settings *settings, struct ready_wait *wait)
{
	int64_t now = now_us(), elapsed = now - wait->started_us;
	enum listener listener;

	/* Most jobs are over by then, and a look would only slow them. */
	if (settings->is_container && (elapsed < FIRST_LOOK_US || !container_has_started()))
		return FIRST_LOOK_US;
	if (settings->ready == READY_START || (!settings->argv[0] && !settings->is_container))
		return 0;
	listener = find_listener(settings->port);
	if (listener == LISTENER_OPEN || (listener == LISTENER_LOOPBACK && settings->port))
		return 0;
	if (others_are_running())
		wait->busy_us = now;
	if (settings->ready == READY_AUTO &&
	    (now - wait->busy_us >= IDLE_US || is_out_of_time(elapsed))) {
		if (!settings->is_container)
			say(listener == LISTENER_LOOPBACK ?
				    "the application listens only on the loopback address" :
				    "the application does not listen");
		return 0;
	}
	/* A container's log is its own. */
	if (!settings->is_container && elapsed >= SILENCE_US &&
	    (!wait->has_spoken || listener != wait->spoken_of)) {
		say_what_is_awaited(settings, listener);
		wait->has_spoken = true;
		wait->spoken_of = listener;
	}
	return MIN(MAX(elapsed / POLL_FRACTION, MIN_POLL_US), MAX_POLL_US);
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

void readiness_report(const struct settings *settings)
{
	int64_t now = now_us();

	network_announce();
	if (!settings->is_container)
		say("ready, %ld ms after the kernel's start", now / 1000);
	write_file(NOXS_FOLDER "/ready", "1");
}
