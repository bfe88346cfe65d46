// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: post-programs PORT ROUNDS CLIENTS REQUESTS
 *
 * In each round, after a rest, CLIENTS clients start together and each send chaos-compute REQUESTS
 * programs, one after another and each on a new connection. Print each request's microseconds,
 * and fail on a wrong answer. A client's first request is timed from the start of the round.
 */
#include <arpa/inet.h>
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define CLIENTS_MAX 100
/* For each client. The pool is full again by then. */
#define REST_US 50000

static struct sockaddr_in service = { .sin_family = AF_INET };
static pthread_barrier_t barrier;
static long rounds, clients, requests, round_start_us;
static atomic_long serial;

static long now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void post(long number)
{
	char program[64], text[1024], wanted[80];
	int fd = socket(AF_INET, SOCK_STREAM, 0);
	int size = snprintf(program, sizeof(program), "print(%ld * 3)", number);
	ssize_t count;

	size = snprintf(text, sizeof(text),
			"POST /run HTTP/1.1\r\nHost: lab\r\nContent-Length: %d\r\n\r\n%s", size,
			program);
	if (fd < 0 || connect(fd, &service, sizeof(service)) || write(fd, text, size) != size)
		err(EXIT_FAILURE, "cannot send a request");
	size = 0;
	do {
		count = read(fd, text + size, sizeof(text) - 1 - size);
		if (count <= 0)
			errx(EXIT_FAILURE, "a reply was cut short");
		size += count;
		text[size] = '\0';
	} while (!strstr(text, "}\n"));
	snprintf(wanted, sizeof(wanted), "\"output\": \"%ld\\n\", \"exit_status\": 0", number * 3);
	if (!strstr(text, wanted))
		errx(EXIT_FAILURE, "a wrong reply: %s", text);
	close(fd);
}

static void *run_client(void *is_first)
{
	for (long round = 0; round < rounds; round++) {
		long start;

		pthread_barrier_wait(&barrier);
		if (is_first) {
			usleep(REST_US * clients);
			round_start_us = now_us();
		}
		pthread_barrier_wait(&barrier);
		start = round_start_us;
		for (long i = 0; i < requests; i++) {
			post(++serial);
			printf("%ld\n", now_us() - start);
			start = now_us();
		}
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[CLIENTS_MAX];
	long count = argc == 5 ? strtol(argv[3], NULL, 10) : 0;

	if (count < 1 || count > CLIENTS_MAX)
		errx(2, "usage: post-programs PORT ROUNDS CLIENTS REQUESTS");
	service.sin_port = htons(strtol(argv[1], NULL, 10));
	service.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	rounds = strtol(argv[2], NULL, 10);
	clients = count;
	requests = strtol(argv[4], NULL, 10);
	pthread_barrier_init(&barrier, NULL, count);
	for (long i = 1; i < count; i++)
		if (pthread_create(&threads[i], NULL, run_client, NULL))
			errx(EXIT_FAILURE, "cannot start a thread");
	run_client(&barrier);
	for (long i = 1; i < count; i++)
		pthread_join(threads[i], NULL);
	return EXIT_SUCCESS;
}
