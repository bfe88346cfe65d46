/* SPDX-License-Identifier: BSD-2-Clause */
/* Ethernet frames between a made-up host and a guest, for tests that need no TCP/IP stack. */
#ifndef WIRE_FRAMES_H
#define WIRE_FRAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <net/ethernet.h>
#include <netinet/tcp.h>

#define FRAME_SIZE 1514
#define FRAME_MAX_DATA 1400

struct host {
	uint8_t mac[ETH_ALEN];
	uint32_t address; /* in network order */
};

struct route {
	struct host self, guest;
};

struct frame {
	size_t size;
	uint8_t bytes[FRAME_SIZE];
};

struct segment {
	uint16_t own_port, guest_port;
	uint32_t seq, ack;
	uint8_t flags;
	uint16_t window;
	uint32_t option; /* four bytes of options, or 0 for none */
	const void *data;
	size_t size;
};

#define OPTION_MSS(size) (0x02040000U | (size))

/* The made-up host is number 240 of the guest's /24. The guest's MAC starts as broadcast. */
struct route route_to(uint32_t guest_address);

void frame_arp(struct frame *frame, const struct route *route, uint16_t operation);
void frame_ip(struct frame *frame, const struct route *route, uint8_t protocol, const void *head,
	      size_t head_size, const void *data, size_t size);
void frame_tcp(struct frame *frame, const struct route *route, const struct segment *segment);

/* Make whichever checksums right that the frame has room for. */
void frame_seal(struct frame *frame);

/* These read what the guest sent. The first returns ARP's operation or 0, and learns the MAC. */
uint16_t frame_read_arp(const uint8_t *bytes, size_t size, struct route *route);
bool frame_read_tcp(const uint8_t *bytes, size_t size, const struct route *route,
		    struct segment *segment);

#endif /* WIRE_FRAMES_H */
