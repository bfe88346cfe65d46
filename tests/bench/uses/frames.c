// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: frames CASE FRAMES-A-SECOND SECONDS PROBE-DOMID DOMID...
 *
 * Send full UDP frames into the second vif of each DOMID at that rate, and count those that come
 * out. Meanwhile time a small one through the other guest, every 10 ms. Print "MEASURE/CASE CLIENTS
 * VALUE" for "offered" and "passed" in kbit/s, and for each "delay" in microseconds.
 */
#include <arpa/inet.h>
#include <err.h>
#include <net/ethernet.h>
#include <net/if.h>
#include <netinet/ip.h>
#include <netinet/udp.h>
#include <netpacket/packet.h>
#include <stdio.h>
#include <stdlib.h>

#include "pace.h"

#define PROBE_US 10000
#define FULL_SIZE ETH_FRAME_LEN
#define FIRST_GUEST 4

struct frame {
	struct ether_header link;
	struct iphdr ip;
	struct udphdr udp;
	double sent_us;
} __attribute__((packed));

static const char *label;
static int fd, *insides; /* the probe's is first */
static long clients, passed;

/* One that finds the guest's queue full is lost. */
static void send_frame(int interface, size_t size)
{
	const struct sockaddr_ll to = { AF_PACKET, htons(ETH_P_IP), .sll_ifindex = interface };
	struct iphdr ip = { .ihl = 5,
			    .version = 4,
			    .tot_len = htons(size - ETH_HLEN),
			    .ttl = 64,
			    .protocol = IPPROTO_UDP,
			    .saddr = htonl(0xc0000201),
			    .daddr = htonl(0xc0000202) };
	static union {
		struct frame head;
		char bytes[FULL_SIZE];
	} frame;

	ip.check = internet_checksum(&ip, sizeof(ip));
	frame.head = (struct frame){
		{ { 2, 0, 0, 0, 0, 2 }, { 2, 0, 0, 0, 0, 1 }, htons(ETH_P_IP) },
		ip,
		{ .source = htons(9),
		  .dest = htons(9),
		  .len = htons(size - ETH_HLEN - sizeof(ip)) },
		now_us(),
	};
	sendto(fd, &frame, size, MSG_DONTWAIT, (const struct sockaddr *)&to, sizeof(to));
}

static void send_next(long number, double due_us)
{
	static double probe_us;

	if (due_us >= probe_us) {
		probe_us = due_us + PROBE_US;
		send_frame(insides[0], sizeof(struct frame));
	}
	send_frame(insides[1 + number % clients], FULL_SIZE);
}

static bool receive(void)
{
	struct frame frame;
	ssize_t size = recv(fd, &frame, sizeof(frame), MSG_DONTWAIT | MSG_TRUNC);

	if (size == FULL_SIZE && frame.udp.dest == htons(9))
		passed++;
	else if (size >= (ssize_t)sizeof(frame) && frame.udp.dest == htons(9))
		printf("delay/%s %ld %.0f\n", label, clients, now_us() - frame.sent_us);
	return size >= 0;
}

int main(int argc, char **argv)
{
	double rate, us;

	if (argc < FIRST_GUEST + 2)
		errx(2, "usage: frames CASE FRAMES-A-SECOND SECONDS PROBE-DOMID DOMID...");
	label = argv[1];
	clients = argc - FIRST_GUEST - 1;
	rate = strtod(argv[2], NULL) * (double)clients;
	insides = calloc(clients + 1, sizeof(*insides));
	for (long i = 0; i <= clients; i++) {
		char name[IF_NAMESIZE];

		snprintf(name, sizeof(name), "vif%s.1", argv[FIRST_GUEST + i]);
		if (!insides || !if_nametoindex(name))
			err(EXIT_FAILURE, "cannot find %s", name);
		insides[i] = (int)if_nametoindex(name);
	}
	fd = socket(AF_PACKET, SOCK_RAW, htons(ETH_P_IP));
	pace_enlarge_buffers(fd);
	us = pace_run(&(struct pace){ (long)(rate * strtod(argv[3], NULL)), 1e6 / rate, 1e6, fd,
				      send_next, receive });
	if (!passed)
		errx(EXIT_FAILURE, "no frame has passed");
	printf("offered/%s %ld %.0f\n", label, clients, rate * FULL_SIZE * 8 / 1e3);
	printf("passed/%s %ld %.0f\n", label, clients,
	       (double)passed * FULL_SIZE * 8e3 / (us + 1e6 / rate));
	return EXIT_SUCCESS;
}
