// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: crowd CONFIG COUNT
 *
 * Through the installed libchaos, from several threads that share one host:
 * start COUNT daytime guests, have a connection open to all of them at once,
 * and print each one's address and answer. The guests are left running.
 */
#include <arpa/inet.h>
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "chaos.h"

#define THREADS 4
#define COUNT_MAX 250
#define PATIENCE_S 120
#define NETWORK "198.18.1."

static struct chaos_host *host;
static const char *path;
static int count;
static atomic_int next;

static void start_guest(int number)
{
	char name[32], extra[64];
	const char *const overrides[] = { name, extra, NULL };
	struct chaos_config *config;
	struct chaos_guest *guest;
	struct chaos_error error;

	snprintf(name, sizeof(name), "name=crowd-%d", number);
	snprintf(extra, sizeof(extra), "extra=ip=" NETWORK "%d/16", number);
	config = chaos_config_load(path, overrides, &error);
	guest = config ? chaos_guest_create(host, config, CHAOS_CREATE_NEEDS_READY, &error) : NULL;
	if (!guest || chaos_guest_wait_ready(guest, PATIENCE_S * 1000, &error))
		errx(EXIT_FAILURE, "%s", error.message);
	chaos_guest_free(guest);
	chaos_config_free(config);
}

static void *start_guests(void *unused)
{
	for (int number; (number = ++next) <= count;)
		start_guest(number);
	return unused;
}

static int connect_to(int number)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons(13) };
	const struct timeval patience = { .tv_sec = PATIENCE_S };
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	address.sin_addr.s_addr = htonl(ntohl(inet_addr(NETWORK "0")) + number);
	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)) ||
	    connect(fd, (struct sockaddr *)&address, sizeof(address)))
		err(EXIT_FAILURE, "cannot connect to " NETWORK "%d", number);
	return fd;
}

int main(int argc, char **argv)
{
	int sockets[COUNT_MAX + 1] = { 0 };
	pthread_t threads[THREADS];
	struct chaos_error error;

	count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
	if (count < 1 || count > COUNT_MAX)
		errx(2, "usage: crowd CONFIG COUNT");
	path = argv[1];
	host = chaos_host_open(&error);
	if (!host)
		errx(EXIT_FAILURE, "%s", error.message);
	for (int i = 0; i < THREADS; i++)
		if (pthread_create(&threads[i], NULL, start_guests, NULL))
			errx(EXIT_FAILURE, "cannot start a thread");
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);

	for (int number = 1; number <= count; number++)
		sockets[number] = connect_to(number);
	for (int number = 1; number <= count; number++) {
		char answer[64] = "";

		if (read(sockets[number], answer, sizeof(answer) - 1) <= 0)
			err(EXIT_FAILURE, "no answer from " NETWORK "%d", number);
		printf(NETWORK "%d %.*s\n", number, (int)strcspn(answer, "\r\n"), answer);
	}
	chaos_host_close(host);
	return EXIT_SUCCESS;
}
