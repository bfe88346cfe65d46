// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: visit VIF ADDRESS COUNT
 *
 * Make COUNT connections to the web server on VIF, ask each for "/", and print how many got
 * status 200. The client or the server closes first, or the client resets, in turn. It sends
 * its own frames, because Dom0's sockets take several times as long under the emulator.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../wire/link.h"

#define AT_ONCE 32
#define FIRST_PORT 1024
#define MAX_COUNT 60000

enum ending {
	CLIENT_CLOSES,
	SERVER_CLOSES,
	CLIENT_RESETS,
	ENDINGS
};

static struct link vif;
static unsigned long wanted, started, ended, served;
static bool is_served[FIRST_PORT + MAX_COUNT], is_over[FIRST_PORT + MAX_COUNT];

static void send_segment(struct segment segment)
{
	struct frame frame;

	segment.guest_port = 80;
	segment.window = UINT16_MAX;
	frame_tcp(&frame, &vif.route, &segment);
	link_send(&vif, &frame);
}

static void heard(const struct segment *got)
{
	static const char ok[] = "HTTP/1.1 200 ";
	enum ending ending = got->own_port % ENDINGS;
	struct segment next = { .own_port = got->own_port, .seq = got->ack };

	if (got->own_port >= FIRST_PORT + started || is_over[got->own_port])
		return;
	if (got->flags & TH_RST)
		errx(EXIT_FAILURE, "connection %u was reset", got->own_port - FIRST_PORT);
	next.ack = got->seq + got->size + !!(got->flags & (TH_SYN | TH_FIN));
	if (got->size >= strlen(ok) && !memcmp(got->data, ok, strlen(ok))) {
		served += !is_served[got->own_port];
		is_served[got->own_port] = true;
	}

	if (got->flags & TH_SYN) {
		next.data = ending == SERVER_CLOSES ? "HEAD / HTTP/1.0\r\n\r\n" :
						      "HEAD / HTTP/1.1\r\nHost: x\r\n\r\n";
		next.size = strlen(next.data);
		next.flags = TH_ACK;
	} else if (got->flags & TH_FIN) {
		next.flags = ending == SERVER_CLOSES ? TH_ACK | TH_FIN : TH_ACK;
	} else if (got->size && ending != SERVER_CLOSES) {
		next.flags = ending == CLIENT_RESETS ? TH_RST : TH_ACK | TH_FIN;
	} else {
		return;
	}
	is_over[got->own_port] = (got->flags & TH_FIN) || next.flags == TH_RST;
	ended += is_over[got->own_port];
	send_segment(next);
}

int main(int count, char **words)
{
	wanted = count == 4 ? strtoul(words[3], NULL, 10) : 0;
	if (!wanted || wanted > MAX_COUNT)
		errx(EXIT_FAILURE, "usage: visit VIF ADDRESS COUNT");
	vif.heard = heard;
	link_open(&vif, words[1], words[2]);
	while (ended < wanted) {
		while (started < wanted && started - ended < AT_ONCE)
			send_segment((struct segment){ .own_port = FIRST_PORT + started++,
						       .flags = TH_SYN });
		link_receive(&vif);
	}
	link_catch_up(&vif);
	printf("%lu\n", served);
	return EXIT_SUCCESS;
}
