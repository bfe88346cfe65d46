// SPDX-License-Identifier: BSD-2-Clause
#include "trial.h"

#include <arpa/inet.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define DAYTIME_PORT 13

struct chaos_host *host;
struct chaos_config *config;
_Thread_local struct chaos_error error;
char stage[128] = "at the start";

void expect(bool holds, const char *what)
{
	if (!holds)
		errx(EXIT_FAILURE, "%s: %s (the last error: %s)", stage, what, error.message);
}

long number(const char *text)
{
	char *end;
	long value = strtol(text, &end, 10);

	expect(*text && !*end, "an argument is no number");
	return value;
}

int64_t now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

void trial_begin(char **words)
{
	config = chaos_config_load(words[0], (const char *const *)words + 1, &error);
	expect(config, "cannot read the config");
	trial_reopen();
}

void trial_reopen(void)
{
	chaos_host_close(host);
	host = chaos_host_open(&error);
	expect(host, "cannot open the host");
}

struct chaos_guest *trial_find(void)
{
	struct chaos_guest *guest =
		chaos_guest_find(host, chaos_config_string(config, CHAOS_CONFIG_NAME, 0), &error);

	expect(guest || error.code == CHAOS_ERROR_NOT_FOUND, "cannot look the guest up");
	return guest;
}

static bool answers(const char *cmdline)
{
	const struct timeval patience = { .tv_sec = PATIENCE_MS / 1000 }, try = { .tv_sec = 1 };
	struct sockaddr_in address = { AF_INET, htons(DAYTIME_PORT), { 0 }, { 0 } };
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	char text[INET_ADDRSTRLEN];
	bool answered = sscanf(cmdline, "ip=%15[0-9.]", text) == 1 &&
			inet_pton(AF_INET, text, &address.sin_addr) == 1 && fd >= 0 &&
			!setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)) &&
			!setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &try, sizeof(try)) &&
			!connect(fd, (struct sockaddr *)&address, sizeof(address)) &&
			read(fd, text, sizeof(text)) > 0;

	if (fd >= 0)
		close(fd);
	return answered;
}

void trial_check(const struct chaos_guest *guest)
{
	const char *cmdline = chaos_config_string(config, CHAOS_CONFIG_CMDLINE, 0);
	const char *address = cmdline ? strstr(cmdline, "ip=") : NULL;

	expect(!chaos_guest_wait_ready(guest, PATIENCE_MS, &error), "the guest is not ready");
	for (int64_t start = now_us(); address && !answers(address);) {
		expect(now_us() - start < PATIENCE_MS * 1000L, "the guest does not answer");
		/* Without chaosd, one that obeys a withdrawn suspend waits for any command on it.
		 */
		chaos_guest_rename(guest, chaos_guest_name(guest), NULL);
	}
}

static struct chaos_guest *started(struct chaos_guest *guest)
{
	expect(guest, "cannot start the guest");
	trial_check(guest);
	return guest;
}

struct chaos_guest *trial_create(void)
{
	return started(chaos_guest_create(host, config, 0, &error));
}

struct chaos_guest *trial_restore(const char *path)
{
	return started(chaos_guest_restore(host, path, NULL, 0, &error));
}

void trial_save(struct chaos_guest *guest, const char *path)
{
	expect(!chaos_guest_save(guest, path, 0, PATIENCE_MS, NULL, NULL, &error),
	       "cannot save the guest");
	chaos_guest_free(guest);
}

void trial_destroy(struct chaos_guest *guest)
{
	expect(!chaos_guest_destroy(guest, &error), "cannot destroy the guest");
	chaos_guest_free(guest);
}
