// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: mangle VIF ADDRESS PORT SEED COUNT <REQUEST
 *
 * Send COUNT frames of malformed Ethernet, ARP, IP, ICMP, UDP and TCP to the guest on VIF,
 * with damaged copies of the good REQUEST as their data. Fails if the guest stops answering
 * ARP. Prints how many TCP handshakes the guest took part in.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "../wire/link.h"
#include "../wire/rogue.h"

#define BATCH 24

static struct rogue rogue;

static void heard(const struct segment *segment)
{
	rogue_hear(&rogue, segment);
}

int main(int count, char **words)
{
	static struct link link = { .heard = heard };
	static char request[FRAME_MAX_DATA];
	struct frame frame;

	if (count == 6)
		rogue.request_size = fread(request, 1, sizeof(request), stdin);
	if (!rogue.request_size)
		errx(EXIT_FAILURE, "usage: mangle VIF ADDRESS PORT SEED COUNT <REQUEST");
	rogue.request = request;
	rogue.route = &link.route;
	rogue.port = strtoul(words[3], NULL, 10);
	rogue.seed = strtoul(words[4], NULL, 10);
	link_open(&link, words[1], words[2]);
	for (unsigned long left = strtoul(words[5], NULL, 10); left--;) {
		rogue_next(&rogue, &frame);
		link_send(&link, &frame);
		if (left % BATCH == 0)
			link_catch_up(&link);
	}
	printf("%u\n", rogue.handshakes);
	return EXIT_SUCCESS;
}
