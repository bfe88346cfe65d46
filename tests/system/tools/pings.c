// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: pings FIRST-ADDRESS ADDRESSES COUNT GAP-US [GROWTH-US]
 *
 * Send COUNT echo requests to the addresses in turn, each only once, with gaps that may grow. Print
 * how many were answered. It fails if an address answers twice or out of order.
 */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/ip.h>
#include <netinet/ip_icmp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define PATIENCE_US 12000000
#define ADDRESSES_MAX 1024

static long addresses, count, answered;
static uint16_t identity;

static long now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void take_answers(int fd, long deadline)
{
	static long next[ADDRESSES_MAX];

	for (long left; answered < count && (left = deadline - now_us()) > 0;) {
		struct {
			struct ip ip;
			struct icmphdr icmp;
		} packet;
		long number;

		if (ppoll(&(struct pollfd){ fd, POLLIN, 0 }, 1,
			  &(struct timespec){ left / 1000000, left % 1000000 * 1000 }, NULL) <= 0 ||
		    read(fd, &packet, sizeof(packet)) != sizeof(packet) ||
		    packet.icmp.type != ICMP_ECHOREPLY || packet.icmp.un.echo.id != identity)
			continue;
		number = packet.icmp.un.echo.sequence;
		if (number < next[number % addresses])
			errx(EXIT_FAILURE, "answer %ld came twice or too late", number);
		next[number % addresses] = number + 1;
		answered++;
	}
}

static void send_request(int fd, in_addr_t first, uint16_t number)
{
	struct sockaddr_in to = { AF_INET, 0, { htonl(ntohl(first) + number % addresses) }, { 0 } };
	struct icmphdr request = { ICMP_ECHO, .un.echo = { identity, number } };

	request.checksum = ~((ICMP_ECHO + identity + number) % UINT16_MAX);
	if (sendto(fd, &request, sizeof(request), 0, (struct sockaddr *)&to, sizeof(to)) < 0)
		err(EXIT_FAILURE, "cannot send");
}

int main(int argc, char **argv)
{
	int fd = socket(AF_INET, SOCK_RAW, IPPROTO_ICMP), room = 4 << 20;
	long gap, growth, due = now_us();

	if (argc < 5)
		errx(2, "usage: pings FIRST-ADDRESS ADDRESSES COUNT GAP-US [GROWTH-US]");
	addresses = strtol(argv[2], NULL, 10);
	count = strtol(argv[3], NULL, 10);
	gap = strtol(argv[4], NULL, 10);
	growth = argc > 5 ? strtol(argv[5], NULL, 10) : 0;
	identity = getpid();
	if (fd < 0 || addresses < 1 || addresses > ADDRESSES_MAX ||
	    setsockopt(fd, SOL_SOCKET, SO_RCVBUFFORCE, &room, sizeof(room)))
		err(EXIT_FAILURE, "cannot start");
	for (long i = 0; i < count; i++) {
		send_request(fd, inet_addr(argv[1]), i);
		due += gap + i * growth;
		take_answers(fd, due);
	}
	take_answers(fd, now_us() + PATIENCE_US);
	printf("%ld answered\n", answered);
	return EXIT_SUCCESS;
}
