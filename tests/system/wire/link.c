// SPDX-License-Identifier: BSD-2-Clause
#include "link.h"

#include <arpa/inet.h>
#include <err.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <sched.h>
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
	/* Or else the back end's thread would take over after each frame. */
	sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 });
	link_catch_up(link);
}

static void flush(struct link *link)
{
	struct mmsghdr messages[LINK_BATCH];
	struct iovec parts[LINK_BATCH];
	int count = link->waiting_count;

	for (int i = 0; i < count; i++) {
		parts[i] = (struct iovec){ link->waiting[i].bytes, link->waiting[i].size };
		messages[i].msg_hdr = (struct msghdr){ .msg_iov = &parts[i], .msg_iovlen = 1 };
	}
	if (count && sendmmsg(link->fd, messages, count, 0) != count)
		err(EXIT_FAILURE, "cannot send frames");
	link->waiting_count = 0;
}

void link_send(struct link *link, const struct frame *frame)
{
	if (link->waiting_count == LINK_BATCH)
		flush(link);
	link->waiting[link->waiting_count].size = frame->size;
	memcpy(link->waiting[link->waiting_count++].bytes, frame->bytes, frame->size);
}

static bool handle(struct link *link, const uint8_t *bytes, size_t size)
{
	uint16_t operation = frame_read_arp(bytes, size, &link->route);
	struct segment segment;
	struct frame frame;

	if (operation == ARPOP_REQUEST) {
		frame_arp(&frame, &link->route, ARPOP_REPLY);
		link_send(link, &frame);
	} else if (frame_read_tcp(bytes, size, &link->route, &segment)) {
		link->heard(&segment);
	}
	return operation == ARPOP_REPLY;
}

bool link_receive(struct link *link)
{
	static uint8_t buffers[LINK_BATCH][ETH_HLEN + UINT16_MAX];
	struct mmsghdr messages[LINK_BATCH];
	struct iovec parts[LINK_BATCH];
	bool answered = false;
	int count;

	flush(link);
	for (int i = 0; i < LINK_BATCH; i++) {
		parts[i] = (struct iovec){ buffers[i], sizeof(buffers[i]) };
		messages[i].msg_hdr = (struct msghdr){ .msg_iov = &parts[i], .msg_iovlen = 1 };
	}
	count = recvmmsg(link->fd, messages, LINK_BATCH, MSG_WAITFORONE, NULL);
	if (count < 0)
		err(EXIT_FAILURE, "the guest does not answer");
	for (int i = 0; i < count; i++)
		answered |= handle(link, buffers[i], messages[i].msg_len);
	return answered;
}

void link_catch_up(struct link *link)
{
	struct frame frame;

	frame_arp(&frame, &link->route, ARPOP_REQUEST);
	link_send(link, &frame);
	while (!link_receive(link))
		;
}
