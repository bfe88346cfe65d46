// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: echoes CASE ping|udp ADDRESS RATE COUNT BYTES
 *
 * Send COUNT requests of that size, RATE in a second: each ping to the address after the last
 * one's, or all datagrams to port 7. Print "MEASURE/CASE RATE VALUE": "sent" is COUNT, "took" the
 * microseconds for all, and each "echo" those from when a request was due until its answer.
 */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/ip_icmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pace.h"

#define BYTES_MAX 1472
#define ECHO_PORT 7

/* A datagram has the same bytes as a ping. */
struct request {
	struct icmphdr icmp;
	double due_us;
};

static bool is_ping;
static struct sockaddr_in first = { .sin_family = AF_INET };
static int fd;
static long bytes, count, answered;
static double *times;

static void send_next(long number, double due_us)
{
	static union {
		struct request head;
		char bytes[BYTES_MAX];
	} request;
	struct sockaddr_in to = first;

	request.head = (struct request){ { .type = ICMP_ECHO }, due_us };
	if (is_ping) {
		request.head.icmp.checksum = internet_checksum(&request, sizeof(request.head));
		to.sin_addr.s_addr = htonl(ntohl(first.sin_addr.s_addr) + number);
	}
	sendto(fd, &request, bytes, MSG_DONTWAIT, (const struct sockaddr *)&to, sizeof(to));
}

static bool receive(void)
{
	const size_t skip = is_ping ? sizeof(struct iphdr) : 0;
	char packet[sizeof(struct iphdr) + BYTES_MAX];
	ssize_t size = recv(fd, packet, sizeof(packet), MSG_DONTWAIT);
	struct request answer;

	if (size != (ssize_t)skip + bytes)
		return size >= 0;
	memcpy(&answer, packet + skip, sizeof(answer));
	if (answered < count && (!is_ping || answer.icmp.type == ICMP_ECHOREPLY))
		times[answered++] = now_us() - answer.due_us;
	return true;
}

int main(int argc, char **argv)
{
	double us;

	if (argc != 7 || inet_pton(AF_INET, argv[3], &first.sin_addr) != 1)
		errx(2, "usage: echoes CASE ping|udp ADDRESS RATE COUNT BYTES");
	is_ping = !strcmp(argv[2], "ping");
	first.sin_port = htons(ECHO_PORT);
	count = strtol(argv[5], NULL, 10);
	bytes = strtol(argv[6], NULL, 10);
	times = calloc(count, sizeof(*times));
	if (!times || bytes < (long)sizeof(struct request) || bytes > BYTES_MAX)
		errx(2, "COUNT or BYTES is out of range");
	fd = is_ping ? socket(AF_INET, SOCK_RAW, IPPROTO_ICMP) : socket(AF_INET, SOCK_DGRAM, 0);
	pace_enlarge_buffers(fd);
	us = pace_run(
		&(struct pace){ count, 1e6 / strtod(argv[4], NULL), 2e6, fd, send_next, receive });
	if (!answered)
		errx(EXIT_FAILURE, "%s has not answered", argv[3]);
	printf("sent/%s %s %ld\ntook/%s %s %.0f\n", argv[1], argv[4], count, argv[1], argv[4], us);
	for (long i = 0; i < answered; i++)
		printf("echo/%s %s %.0f\n", argv[1], argv[4], times[i]);
	return EXIT_SUCCESS;
}
