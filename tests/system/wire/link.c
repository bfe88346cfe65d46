// SPDX-License-Identifier: BSD-2-Clause
#include "link.h"

#include <arpa/inet.h>
#include <err.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#define PATIENCE_SECONDS 60
#define BUFFER_SIZE (8 << 20)

static void set_option(int fd, int level, int name, const void *value, socklen_t size)
{
	if (setsockopt(fd, level, name, value, size))
		err(EXIT_FAILURE, "socket option %d", name);
}

void link_open(struct link *link, const char *vif, const char *address)
{
	struct sockaddr_ll place = { .sll_family = AF_PACKET, .sll_protocol = htons(ETH_P_ALL) };
	struct timeval patience = { .tv_sec = PATIENCE_SECONDS };
	struct in_addr guest;

	place.sll_ifindex = if_nametoindex(vif);
	if (strncmp(vif, "vif", 3) != 0 || !place.sll_ifindex)
		errx(EXIT_FAILURE, "%s is not a vif", vif);
	if (!inet_aton(address, &guest))
		errx(EXIT_FAILURE, "%s is not an address", address);
	link->route = route_to(guest.s_addr);
	link->fd = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0);
	if (link->fd < 0 || bind(link->fd, (struct sockaddr *)&place, sizeof(place)))
		err(EXIT_FAILURE, "%s", vif);
	set_option(link->fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	set_option(link->fd, SOL_SOCKET, SO_RCVBUFFORCE, &(int){ BUFFER_SIZE }, sizeof(int));
	set_option(link->fd, SOL_PACKET, PACKET_IGNORE_OUTGOING, &(int){ 1 }, sizeof(int));
	link_catch_up(link);
}

void link_send(struct link *link, const struct frame *frame)
{
	if (send(link->fd, frame->bytes, frame->size, 0) < 0)
		err(EXIT_FAILURE, "cannot send a frame");
}

bool link_receive(struct link *link)
{
	static uint8_t bytes[ETH_HLEN + UINT16_MAX];
	ssize_t size = recv(link->fd, bytes, sizeof(bytes), 0);
	struct segment segment;
	struct frame frame;
	uint16_t operation;

	if (size < 0)
		err(EXIT_FAILURE, "the guest does not answer");
	operation = frame_read_arp(bytes, size, &link->route);
	if (operation == ARPOP_REQUEST) {
		frame_arp(&frame, &link->route, ARPOP_REPLY);
		link_send(link, &frame);
	} else if (frame_read_tcp(bytes, size, &link->route, &segment)) {
		link->heard(&segment);
	}
	return operation == ARPOP_REPLY;
}

void link_catch_up(struct link *link)
{
	struct frame frame;

	frame_arp(&frame, &link->route, ARPOP_REQUEST);
	link_send(link, &frame);
	while (!link_receive(link))
		;
}
